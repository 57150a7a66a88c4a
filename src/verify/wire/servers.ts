import { posix } from 'node:path';
import type { Tree } from '../../../transforms/kit/migration.js';
import type { WireProbe } from '../../../transforms/kit/wire.js';
import { objectAt, stringsAt } from '../../packages/json.js';
import { readSettings } from '../../packages/npm/catalogs.js';
import { dirOf, fileIn, isInside, relativeTo } from '../../packages/paths.js';
import type { VerifyInput } from '../input.js';
import { type Member, type Scope, SOURCE } from '../scope.js';
import { sourceFinder } from '../sources.js';

/** One way to start a program with Node. */
export interface Entry {
  /** Tree paths. */
  readonly file: string;
  readonly cwd: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Tried only while no earlier entry has answered. */
  readonly fallback?: boolean;
}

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

/**
 * Reads a command line for the script that it runs and that script's arguments. The runner (`node`, `tsx`, `bun`,
 * `nodemon`) and its flags are dropped, as no build step or shell is run.
 */
export function entryOf(tree: Tree, cwd: string, command: string, depth = 0): Entry | undefined {
  const steps = command.split(/&&|;/);
  const folder = /^\s*cd\s+(\S+)/.exec(steps[0] ?? '')?.[1];
  const dir = folder ? posix.join(cwd, folder).replace(/^\.$|\/$/, '') : cwd;
  const words = (steps.at(-1)?.match(/(?:[^\s"']+|"[^"]*"|'[^']*')+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
  const envOf = (list: readonly string[]): Record<string, string> =>
    Object.fromEntries(list.filter((word) => /^[A-Z_]\w*=/.test(word)).map((word) => word.split(/=(.*)/s, 2)));

  const runner = words.findIndex((word) => /^(?:npm|pnpm|yarn|bun)$/.test(word));
  const [name = '', ...extra] = words
    .slice(runner + 1)
    .filter((word) => !['run', '--', '-s', '--silent'].includes(word));
  const script =
    runner === -1 ? undefined : stringsAt(readSettings(tree, fileIn(dir, 'package.json')), 'scripts')[name];
  if (typeof script === 'string' && depth < 3) {
    const inner = entryOf(tree, dir, script, depth + 1);
    return (
      inner && { ...inner, args: [...inner.args, ...extra], env: { ...envOf(words.slice(0, runner)), ...inner.env } }
    );
  }

  for (const [index, word] of words.entries()) {
    const isPreloaded = /^(?:-r|--require|--import|--loader|--config|-c)$/.test(words[index - 1] ?? '');
    if (index === 0 && !word.includes('/')) continue;
    if (isPreloaded || word.startsWith('-') || !(SOURCE.test(word) || /^\.$|\//.test(word))) continue;
    const file = sourceAt(tree, posix.join(dir, word));
    if (file) return { file, cwd: dir, args: words.slice(index + 1), env: envOf(words.slice(0, index)) };
  }
  return undefined;
}

function sourceAt(tree: Tree, path: string): string | undefined {
  const { main } = readSettings(tree, posix.join(path, 'package.json'));
  const target = typeof main === 'string' ? posix.join(path, main) : path;
  const packageDir = tree.paths
    .filter((candidate) => posix.basename(candidate) === 'package.json')
    .map(dirOf)
    .filter((dir) => isInside(target, dir))
    .sort((a, b) => b.length - a.length)[0];
  const source = packageDir === undefined ? undefined : sourceFinder(tree, packageDir)(relativeTo(packageDir, target));
  return source && fileIn(packageDir ?? '', source);
}
