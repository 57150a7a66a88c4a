import type { Tree } from '../../../transforms/kit/migration.js';
import type { WireProbe } from '../../../transforms/kit/wire.js';
import { objectAt, readJsonOrYaml, stringsAt } from '../../packages/json.js';
import { fileIn, isInside, relativeTo, SCRIPT } from '../../packages/paths.js';
import type { Member } from '../affected-projects.js';
import type { ProjectContext } from '../check.js';
import { sourceFinder } from '../source-finder.js';
import { builtAs, type Entry, entryOf } from './start-command.js';

/** A package that may hold a server of one migration's protocol. */
export interface Server {
  readonly migrationId: string;
  readonly probe: WireProbe;
  readonly member: Member;
  readonly entries: readonly Entry[];
  /** The package's own files that set up the server, where those led to it. */
  readonly starters?: readonly string[];
  /** Whether even a JavaScript entry may lead to TypeScript sources. */
  readonly typed: boolean;
}

const ENTRIES_PER_PACKAGE = 5;
export const NOT_THE_PRODUCT = /(?:^|\/)(?:tests?|__tests__|__mocks__|e2e|fixtures?)\/|\.(?:test|spec|d)\.\w+$/;

export function isTypeScript(path: string): boolean {
  return /(?<!\.d)\.(?:[cm]?ts|[jt]sx)$/.test(path);
}

export function serversOf({ after, before, migrations, options, project, members }: ProjectContext): Server[] {
  const { command } = options.verify || {};
  const typed = after.paths.some(
    (path) => isInside(path, project.dir) && isTypeScript(path) && !NOT_THE_PRODUCT.test(path),
  );
  return migrations.flatMap(({ migration, transform: { wire: probe } }): Server[] => {
    if (!probe) return [];
    const usesSdk = ({ manifest }: Member): boolean => Boolean(before.read(manifest)?.includes(migration.detects.name));
    if (migrations.length > 1 && !members.some(usesSdk)) return [];
    const common = { migrationId: migration.id, probe, typed };

    if (command) {
      const entry = entryOf(after, '', command);
      // A command that names no file of the repository is reported, not passed over.
      const member = entry ? members.find(({ files }) => files.includes(entry.file)) : members[0];
      return member ? [{ ...common, member, entries: entry ? [entry] : [] }] : [];
    }
    const filesWith = (text: RegExp, { dir, files }: Member): string[] =>
      files.filter(
        (path) =>
          SCRIPT.test(path) &&
          !NOT_THE_PRODUCT.test(relativeTo(dir, path)) &&
          [after, before].some((tree) => text.test(tree.read(path) ?? '')) &&
          !after.locked(path),
      );
    const starters = new Map(members.map((member) => [member, filesWith(probe.startsServer, member)]));
    const { host } = probe;
    const usesLibrary = ({ dependencies }: Member): boolean =>
      dependencies.some(({ name }) => options.libraries?.some((library) => library.name === name));
    if (host && [...starters.values()].flat().length === 0) {
      const hosted = members.flatMap((member) => {
        const entries = filesWith(host.buildsServer, member)
          .filter((file) => before.read(file) !== undefined)
          .slice(0, ENTRIES_PER_PACKAGE)
          .map((file) => ({ file, cwd: member.dir, args: [], env: {}, host: host.module }));
        return entries.length > 0 ? [{ ...common, member, entries }] : [];
      });
      if (hosted.length > 0) return hosted;
    }
    return members.flatMap((member) => {
      const own = starters.get(member) ?? [];
      const dependsOnServer = members.some(
        (other) => starters.get(other)?.length && member.dependencies.some(({ name }) => name === other.name),
      );
      const entries =
        own.length > 0 || dependsOnServer || usesLibrary(member) ? entriesOf(after, member, own, probe) : [];
      return entries.length > 0 ? [{ ...common, member, entries, starters: own }] : [];
    });
  });
}

function entriesOf(tree: Tree, { dir, manifest }: Member, starters: readonly string[], probe: WireProbe): Entry[] {
  const firstWords = ['start', 'serve', 'server', ...(probe.scriptNames ?? [])];
  const json = readJsonOrYaml(tree, manifest);
  const findSource = sourceFinder(tree, dir);
  const fileEntry = (path: unknown): Entry[] => {
    const source = typeof path === 'string' ? findSource(path) : undefined;
    if (!source) return [];
    const file = fileIn(dir, source);
    return [{ file, ...builtAs(file, fileIn(dir, String(path))), cwd: dir, args: [], env: {} }];
  };
  const script = (name: string): Entry | [] => entryOf(tree, dir, `npm run ${name}`) ?? [];
  const declared = [...[json.bin, ...Object.values(objectAt(json, 'bin'))].flatMap(fileEntry), script('start')].flat();
  const modules = [
    ...(starters.length > 0 ? fileEntry(json.main) : []),
    ...starters.toSorted((a, b) => a.length - b.length).flatMap((path) => fileEntry(relativeTo(dir, path))),
  ];
  const guesses = [
    ...Object.keys(stringsAt(json, 'scripts'))
      .filter((name) => name === 'dev' || firstWords.includes(name.split(/\W/)[0] ?? ''))
      .flatMap(script),
    ...modules.map((entry) => ({ ...entry, unnamed: true })),
  ];
  const key = ({ file, args, env }: Entry): string => JSON.stringify([file, args, env]);
  return [...declared, ...guesses.map((entry) => ({ ...entry, fallback: true }))]
    .filter((entry, index, all) => all.findIndex((other) => key(other) === key(entry)) === index)
    .slice(0, ENTRIES_PER_PACKAGE);
}
