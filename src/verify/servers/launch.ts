import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { parseLeniently, stringsAt } from '../../packages/json.js';
import type { Program } from '../../packages/npm/install/programs.js';
import { dirOf, isInside, relativeTo } from '../../packages/paths.js';
import { type Mount, readMounts } from '../../sandbox/bubblewrap.js';
import type { Launch } from '../../sandbox/program/program.js';
import type { Command } from '../../sandbox/run.js';
import { writeCommands } from './commands.js';
import type { Start } from './start-command.js';

/** Where the sandbox sees the repository. */
export const INSIDE = '/repository';
const TOOLS = '/sdkshift/node_modules';
const TSX: Command = [process.execPath, '--import', `file://${TOOLS}/tsx/dist/loader.mjs`];
const PRELOAD = '/sdkshift/preload.mjs';
const HOST = '/sdkshift/host.mjs';
const BIN = '/sdkshift/bin';
const BUILD_FOLDERS = ['dist', 'build'];
const TIMEOUT_MS = 60_000;
/** bubblewrap takes a limited number of arguments. */
const MOST_MOUNTS = 500;

/** What runs a program's sources, with the flag that has it load a module first. */
export interface Runtime {
  readonly command: Command;
  readonly preloadFlag: string;
  readonly mounts: readonly Mount[];
}

/** `typed` is whether the program may import TypeScript. Without it, plain Node shows what tsx would forgive. */
export function nodeRuntime(typed: boolean): Runtime {
  return {
    command: typed ? TSX : [process.execPath],
    preloadFlag: `--import=file://${PRELOAD}`,
    mounts: typed ? packageMounts('tsx', import.meta.url) : [],
  };
}

export function bunRuntime({ command, dir }: Program): Runtime {
  return { command: [...command, '--no-install'], preloadFlag: `--preload=${PRELOAD}`, mounts: readMounts([dir]) };
}

export function launchOf(
  root: string,
  entry: Start,
  env: Readonly<Record<string, string>>,
  runtime: Runtime,
  preload?: string,
): Launch {
  const cwd = posix.join(INSIDE, entry.cwd);
  const hosts = join(dirname(root), 'hosts');
  writeFileSync(hosts, '127.0.0.1 localhost\n');

  // A server may create a log or a database beside itself. That goes to memory; the copy itself is read-only.
  const names = readdirSync(join(root, entry.cwd));
  const writable: Mount[] = [
    { kind: 'memory', path: cwd },
    ...names.map((name): Mount => ({ kind: 'read', path: posix.join(cwd, name), from: join(root, entry.cwd, name) })),
  ];
  // A launcher in `bin` imports the build, which is never made. The sources stand in for it.
  for (const build of names.includes('src') ? BUILD_FOLDERS.filter((name) => !names.includes(name)) : []) {
    writable.push({ kind: 'read', path: posix.join(cwd, build), from: join(root, entry.cwd, 'src') });
  }
  const { file, mounts } = entry.asBuilt ? whereBuilt(root, entry) : { file: entry.file, mounts: [] };
  const absolute = (value: string): string => (value.startsWith('.') ? posix.join(cwd, value) : value);
  const { args = [], env: made = {} } = entry.placeholders ?? {};
  const variables = Object.fromEntries(Object.entries(made).map(([name, value]) => [name, absolute(value)]));
  const ours = [...(preload ? [runtime.preloadFlag] : []), ...(entry.host ? [HOST] : [])];
  return {
    command: [...runtime.command, ...ours, posix.join(INSIDE, file), ...entry.args, ...args.map(absolute)],
    env: { ...variables, ...entry.env, ...env },
    cwd,
    timeoutMs: TIMEOUT_MS,
    bin: BIN,
    mounts: [
      { kind: 'read', path: INSIDE, from: root },
      ...(names.length <= MOST_MOUNTS ? [...writable, ...mounts] : []),
      { kind: 'read', path: '/etc/hosts', from: hosts },
      { kind: 'read', path: BIN, from: writeCommands(dirname(root), TSX, entry.programs) },
      ...runtime.mounts,
      ...moduleMounts(PRELOAD, preload),
      ...moduleMounts(HOST, entry.host),
    ],
  };
}

function moduleMounts(path: string, name: string | undefined): Mount[] {
  return name ? [{ kind: 'read', path, from: createRequire(import.meta.url).resolve(name) }] : [];
}

/** Puts the sources in the place of their build, for a program that looks for `../package.json` from `dist/`. */
function whereBuilt(root: string, { file, built = file, cwd }: Start): { file: string; mounts: Mount[] } {
  const [source, build] = [dirOf(file).split('/'), dirOf(built).split('/')];
  while (source.length > 0 && source.at(-1) === build.at(-1)) for (const parts of [source, build]) parts.pop();
  const [from, to] = [source.join('/'), build.join('/')];
  const names = readdirSync(join(root, from)).filter((name) => name !== 'node_modules');
  // Only the working folder takes new mounts.
  const [top] = relativeTo(cwd, to).split('/');
  if (!top || !isInside(to, cwd) || names.length > MOST_MOUNTS) return { file, mounts: [] };
  return {
    file: posix.join(to, relativeTo(from, file)),
    mounts: [
      { kind: 'memory', path: posix.join(INSIDE, cwd, top) },
      ...names.map(
        (name): Mount => ({ kind: 'read', path: posix.join(INSIDE, to, name), from: join(root, from, name) }),
      ),
    ],
  };
}

/** One of our own packages and what it needs, without the rest of our installation. */
function packageMounts(name: string, from: string): Mount[] {
  const dirs = createRequire(from).resolve.paths(name) ?? [];
  for (const manifest of dirs.map((dir) => join(dir, name, 'package.json'))) {
    if (!existsSync(manifest)) continue;
    const json = parseLeniently(readFileSync(manifest, 'utf8'));
    const needed = Object.keys({ ...stringsAt(json, 'dependencies'), ...stringsAt(json, 'optionalDependencies') });
    return [
      { kind: 'read', path: `${TOOLS}/${name}`, from: dirname(manifest) },
      ...needed.flatMap((dependency) => packageMounts(dependency, realpathSync(manifest))),
    ];
  }
  return [];
}
