import { posix } from 'node:path';
import { type Home, importsOf } from '../../kit/imports/editor.js';
import { isTestFile, ownerOf } from '../../kit/packages.js';
import { isTypeScript } from '../../kit/parse.js';
import type { Project } from '../../kit/project.js';
import type { Space } from '../../kit/scope.js';
import { perFile, perProject, type SourceFile } from '../../kit/source-file.js';
import { compilerOptionsOf, isModulePackage } from '../settings.js';
import { modelSource } from './model-source.js';
import { type Flavour, printHelpers } from './print.js';
import { clientSource, expressSource, serverSource } from './service-sources.js';

export const HELPER_MODULES: Readonly<Record<string, (compat: boolean) => string>> = {
  'a2a-helpers': modelSource,
  'a2a-client-helpers': clientSource,
  'a2a-server-helpers': serverSource,
  'a2a-express-helpers': expressSource,
};

interface Planned {
  readonly source: string;
  readonly flavour: Flavour;
  /** The files that import it, with the specifier that each uses. */
  readonly users: Map<SourceFile, string>;
  readonly names: Set<string>;
}

const plannedIn = perProject(() => new Map<string, Planned>());

export function flavourOf(file: SourceFile): Flavour {
  if (file.typed) return 'typescript';
  return file.program.sourceType === 'script' && !file.path.endsWith('.mjs') ? 'commonjs' : 'module';
}

const isHelper = (source: string, name: string): boolean =>
  new RegExp(`^export (async )?(function\\*?|type|interface) ${name}\\b`, 'm').test(source);

export const hasClientHelper = (name: string): boolean => isHelper(clientSource(true), name);

/** The deepest folder that holds a package's SDK code, which keeps the helpers inside its `rootDir`. */
const folderOf = perFile((file): string => {
  const { project } = file;
  const owner = ownerOf(project, file.path);
  const kin = project.files
    .filter((other) => project.mentioning.has(other.path) && ownerOf(project, other.path) === owner)
    .filter((other) => flavourOf(other) === flavourOf(file) && /\b(import|require)\b[^;]*@a2a-js\/sdk/.test(other.text))
    .map(({ path }) => path);
  const shipped = kin.filter((path) => !isTestFile(path));
  const sources = shipped.filter((path) => path.startsWith(posix.join(owner?.dir ?? '', 'src/')));
  const paths = [sources, shipped, kin].find((list) => list.length > 0) ?? [file.path];
  let folder = posix.dirname(paths[0] ?? '');
  while (folder !== '.' && !paths.every((path) => path.startsWith(`${folder}/`))) folder = posix.dirname(folder);
  return folder;
});

function extensionFor(file: SourceFile): string {
  const flavour = flavourOf(file);
  if (flavour === 'typescript') return /\.[cm]ts$/.exec(file.path)?.[0] ?? '.ts';
  const explicit = /\.[cm]js$/.exec(file.path)?.[0];
  return explicit && isModulePackage(file) !== (flavour === 'module') ? explicit : '.js';
}

/** The ending that a file's relative imports have: what it or its neighbours write, else what its module system needs. */
function importEnding(file: SourceFile, extension: string): string {
  const { project } = file;
  const emitted = extension.replace('ts', 'js');
  if (/^\.[cm]/.test(extension)) return emitted;
  const neighbours = project.files.filter(
    ({ path }) => isTypeScript(path) === file.typed && ownerOf(project, path) === ownerOf(project, file.path),
  );
  const example = [file, ...neighbours]
    .flatMap(({ path }) =>
      project.graph
        .specifiersOf(path)
        .filter((specifier) => specifier.startsWith('.') && project.resolver.resolve(path, specifier)),
    )
    .at(0);
  if (example) return /\.[cm]?[jt]sx?$/.test(example) ? (example.endsWith('.ts') ? extension : emitted) : '';
  if (!file.typed) return emitted;
  const { module = '', moduleResolution = module } = compilerOptionsOf(file);
  return isModulePackage(file) && !/bundler/i.test(String(moduleResolution)) ? emitted : '';
}

/** Where a file imports a helper from. The helper is written to the package if the file still uses it in the end. */
export function helperHome(file: SourceFile, name: string): Home {
  const { project } = file;
  const modules = Object.entries(HELPER_MODULES).map(([stem, source]) => ({
    stem,
    source: source(project.settings.a2aLegacyCompat),
  }));
  const found = modules.find(({ source }) => isHelper(source, name));
  if (!found) throw new Error(`There is no helper named ${name}`);
  const extension = extensionFor(file);
  let stem = posix.join(folderOf(file), found.stem);
  while (project.resolver.resolve('index.js', `./${stem}`)) stem += '-v1';
  const planned = plannedIn(project).get(stem + extension) ?? {
    source: found.source,
    flavour: flavourOf(file),
    users: new Map(),
    names: new Set(),
  };
  plannedIn(project).set(stem + extension, planned);
  const relative = posix.relative(posix.dirname(file.path), stem).replace(/^(?!\.)/, './');
  const specifier = planned.users.get(file) ?? relative + importEnding(file, extension);
  planned.users.set(file, specifier);
  planned.names.add(name);
  return { specifier, name };
}

/** The local name of a helper, imported if need be. */
export const helper = (file: SourceFile, name: string, space: Space = 'value'): string =>
  importsOf(file).name(helperHome(file, name).specifier, name, space);

/** The helper modules that the rewritten files import. */
export function helperFiles(project: Project, changed: ReadonlyMap<string, string>): Map<string, string> {
  const files = new Map<string, string>();
  for (const [path, { source, flavour, users, names }] of plannedIn(project)) {
    const importers = [...users]
      .filter(([file, specifier]) => changed.get(file.path)?.includes(specifier))
      .map(([file]) => file);
    const used = [...names].filter((name) =>
      importers.some((file) => new RegExp(`\\b${name}\\b`).test(changed.get(file.path) ?? '')),
    );
    const [model] = importers;
    if (!model) continue;
    const text = printHelpers(project, source, used, flavour, model.style);
    files.set(path, model.text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
  }
  return files;
}
