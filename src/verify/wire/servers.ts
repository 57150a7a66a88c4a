import type { Tree } from '../../../transforms/kit/migration.js';
import type { WireProbe } from '../../../transforms/kit/wire.js';
import { objectAt, stringsAt } from '../../packages/json.js';
import { readSettings } from '../../packages/npm/catalogs.js';
import { fileIn, isInside, relativeTo } from '../../packages/paths.js';
import type { VerifyInput } from '../input.js';
import { type Member, type Scope, SOURCE } from '../scope.js';
import { sourceFinder } from '../sources.js';
import { type Entry, entryOf } from './command.js';

/** A package that may hold a server of one migration's protocol. */
export interface Server {
  readonly migrationId: string;
  readonly probe: WireProbe;
  readonly member: Member;
  readonly entries: readonly Entry[];
  /** Whether even a JavaScript entry may lead to TypeScript sources. */
  readonly typed: boolean;
}

const ENTRIES_PER_PACKAGE = 5;
const NOT_THE_PRODUCT = /(?:^|\/)(?:tests?|__tests__|__mocks__|e2e|fixtures?)\/|\.(?:test|spec|d)\.\w+$/;

export function isTypeScript(path: string): boolean {
  return /(?<!\.d)\.(?:[cm]?ts|[jt]sx)$/.test(path);
}

export function serversOf({ after, before, migrations, command }: VerifyInput, { project, members }: Scope): Server[] {
  const typed = after.paths.some(
    (path) => isInside(path, project.dir) && isTypeScript(path) && !NOT_THE_PRODUCT.test(path),
  );
  return migrations.flatMap(({ migration, wire: probe }) => {
    if (!probe) return [];
    const usesSdk = ({ manifest }: Member): boolean => Boolean(before.read(manifest)?.includes(migration.detects.name));
    if (migrations.length > 1 && !members.some(usesSdk)) return [];
    const server = (member: Member, entries: Entry[]): Server => ({
      migrationId: migration.id,
      probe,
      member,
      entries,
      typed,
    });

    if (command) {
      const entry = entryOf(after, '', command);
      const member = members.find(({ files }) => entry && files.includes(entry.file));
      // A command that names no file of the repository is reported, not passed over.
      return entry ? (member ? [server(member, [entry])] : []) : members.slice(0, 1).map((first) => server(first, []));
    }
    const startersOf = ({ dir, files }: Member): string[] =>
      files.filter(
        (path) =>
          SOURCE.test(path) &&
          !NOT_THE_PRODUCT.test(relativeTo(dir, path)) &&
          [after, before].some((tree) => probe.startsServer.test(tree.read(path) ?? '')) &&
          !after.locked(path),
      );
    const starters = new Map(members.map((member) => [member, startersOf(member)]));
    return members.flatMap((member) => {
      const own = starters.get(member) ?? [];
      const borrows = members.some(
        (other) => starters.get(other)?.length && member.dependencies.some(({ name }) => name === other.name),
      );
      const entries = own.length > 0 || borrows ? entriesOf(after, member, own) : [];
      return entries.length > 0 ? [server(member, entries)] : [];
    });
  });
}

function entriesOf(tree: Tree, { dir, manifest }: Member, starters: readonly string[]): Entry[] {
  const json = readSettings(tree, manifest);
  const findSource = sourceFinder(tree, dir);
  const plain = (path: unknown): Entry[] => {
    const source = typeof path === 'string' ? findSource(path) : undefined;
    return source ? [{ file: fileIn(dir, source), cwd: dir, args: [], env: {} }] : [];
  };
  const script = (name: string): Entry | [] => entryOf(tree, dir, `npm run ${name}`) ?? [];
  const declared = [
    ...[json.bin, ...Object.values(objectAt(json, 'bin'))].flatMap(plain),
    ...['start'].flatMap(script),
  ];
  const guesses = [
    ...Object.keys(stringsAt(json, 'scripts'))
      .filter((name) => /^(?:start|serve|server|mcp)\b|^dev$/.test(name))
      .flatMap(script),
    ...(starters.length > 0 ? plain(json.main) : []),
    ...starters.toSorted((a, b) => a.length - b.length).flatMap((path) => plain(relativeTo(dir, path))),
  ];
  const key = ({ file, args, env }: Entry): string => JSON.stringify([file, args, env]);
  return [...declared, ...guesses.map((entry) => ({ ...entry, fallback: true }))]
    .filter((entry, index, all) => all.findIndex((other) => key(other) === key(entry)) === index)
    .slice(0, ENTRIES_PER_PACKAGE);
}
