import { posix } from 'node:path';
import { commonFolderOf, neighboursAmong, specifierFor } from '../../kit/js/project/new-modules.js';
import { ownerOf } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { moduleFormatOf } from '../../kit/js/rewrite/templates.js';
import { append } from '../../kit/js/syntax/nodes.js';
import { perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { extensionFor, importEnding } from '../helpers/placement.js';
import { ENTRIES } from './entries.js';
import { type Reference, referencesIn } from './references.js';

/** One set of boundary modules. Files share one if they are built together and written in one language. */
export interface Copy {
  readonly folder: string;
  readonly extension: string;
  /** The file whose language and style it takes. */
  readonly model: SourceFile;
  readonly imports: Reference[];
}

const FOLDER = 'a2a-compat';

/** Frameworks load every file under these folders as a route or a command. */
const LOADED_BY_NAME = /(^|\/)(pages|api|routes|functions|commands|plugins|middleware)(\/.*)?$/;
const ASIDE = /(^|\/)(examples?|samples?|demos?|scripts?)\//;

const importsIn = (file: SourceFile): Reference[] =>
  referencesIn(file).filter(({ form, specifier }) => form === 'import' && ENTRIES.has(specifier));

const kinOf = (file: SourceFile): string => `${ownerOf(file.project, file.path)?.dir} ${moduleFormatOf(file)}`;

function buildFolderOf({ project, path, typed }: SourceFile): string {
  const config = typed ? project.resolver.nearest(posix.dirname(path), 'tsconfig.json') : undefined;
  const [built, owned] = [posix.dirname(config ?? '.'), ownerOf(project, path)?.dir || '.'];
  return built !== '.' && (owned === '.' || built.length > owned.length) ? built : owned;
}

/** Among the files that are shipped, and inside one of their top folders, as a build or an image may take only those. */
function placeAmong(users: readonly SourceFile[]): readonly [folder: string, model: SourceFile] | [] {
  const main = users.filter(({ path }) => !ASIDE.test(path));
  const near = neighboursAmong(main.length > 0 ? main : users);
  const root = near[0] && buildFolderOf(near[0]);
  const byTop = new Map<string, SourceFile[]>();
  for (const file of near)
    append(byTop, posix.relative(root ?? '.', posix.dirname(file.path)).split('/')[0] ?? '', file);
  const [most] = [...byTop].sort(([a, x], [b, y]) => Number(a === '') - Number(b === '') || y.length - x.length);
  const [model] = most?.[1] ?? [];
  if (!root || !most || !model) return [];
  return [posix.join(root, posix.relative(root, commonFolderOf(most[1])).replace(LOADED_BY_NAME, '')), model];
}

function copyFor(users: readonly SourceFile[], taken: Set<string>): Copy | undefined {
  const [parent, model] = placeAmong(users);
  if (!parent || !model) return undefined;
  let folder = posix.join(parent, FOLDER);
  const isTaken = (): boolean =>
    taken.has(folder) ||
    model.project.tree.paths.some((path) => path.startsWith(`${folder}/`) || path.startsWith(`${folder}.`));
  for (let count = 2; isTaken(); count++) folder = posix.join(parent, `${FOLDER}-${count}`);
  taken.add(folder);
  return { folder, extension: extensionFor(model), model, imports: [] };
}

interface Copies {
  readonly all: readonly Copy[];
  /** The copies that an import or a mock may mean. A test that mocks the SDK means those of the code that it runs. */
  meantBy(reference: Reference): readonly Copy[];
}

export const copiesIn = perProject((project: Project): Copies => {
  const users = project.moving.filter((file) => importsIn(file).length > 0);
  const mocks = (file: SourceFile): boolean => referencesIn(file).some(({ form }) => form === 'mock');
  const isGuest = (file: SourceFile): boolean => isTestFile(file.path) || mocks(file);
  const copyOf = new Map<SourceFile, Copy>();
  const taken = new Set<string>();
  const settle = (files: readonly SourceFile[]): void => {
    const groups = new Map<string, SourceFile[]>();
    for (const file of files) append(groups, `${kinOf(file)} ${buildFolderOf(file)}`, file);
    for (const group of groups.values()) {
      const copy = copyFor(group, taken);
      if (copy) for (const file of group) copyOf.set(file, copy);
    }
  };
  const hosts = users.filter((file) => !isGuest(file));
  settle(hosts);

  const runBy = (file: SourceFile, specifier?: string): Copy[] => {
    const reached = project.graph.withImports([file.path]);
    const fits = (host: SourceFile): boolean =>
      importsIn(host).some((use) => use.specifier === (specifier ?? use.specifier));
    const kin = hosts.filter((host) => kinOf(host) === kinOf(file));
    const run = hosts.filter((host) => reached.has(host.path) && (specifier ? fits(host) : kin.includes(host)));
    return [...new Set((run.length > 0 ? run : kin).flatMap((host) => copyOf.get(host) ?? []))];
  };
  const mockedIn = ({ file, specifier }: Reference): Copy[] =>
    referencesIn(file).some((other) => other.form === 'mock' && other.specifier === specifier)
      ? runBy(file, specifier)
      : [];
  for (const guest of users.filter(isGuest)) {
    const [copy] = runBy(guest);
    if (copy) copyOf.set(guest, copy);
  }
  settle(users.filter((file) => !copyOf.has(file) && importsIn(file).some((use) => mockedIn(use).length === 0)));

  const meantBy = (reference: Reference): Copy[] => {
    const mocked = mockedIn(reference);
    return mocked.length > 0 ? mocked : [copyOf.get(reference.file) ?? []].flat();
  };
  for (const reference of users.flatMap(importsIn)) meantBy(reference)[0]?.imports.push(reference);
  return { all: [...new Set(copyOf.values())].filter(({ imports }) => imports.length > 0), meantBy };
});

/** What a file writes to import one of a copy's entries. */
export function specifierOf({ folder, extension }: Copy, { file, specifier }: Reference): string {
  const ending = importEnding(file, extension);
  const path = posix.join(folder, ENTRIES.get(specifier) ?? '');
  return specifierFor(file, ending ? path : path.replace(/\/index$/, '')) + ending;
}
