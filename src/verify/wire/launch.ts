import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { parseLeniently, stringsAt } from '../../packages/json.js';
import type { Mount } from '../../sandbox/bubblewrap.js';
import type { Launch } from '../../sandbox/program/program.js';
import type { Entry } from './command.js';

/** Where the sandbox sees the repository. */
export const INSIDE = '/repository';
const TOOLS = '/sdkshift/node_modules';
const BUILD_FOLDERS = ['dist', 'build'];
const TIMEOUT_MS = 60_000;
/** bubblewrap takes a limited number of arguments. */
const MOST_MOUNTS = 500;

/** `typed` is whether the program may import TypeScript. Without it, plain Node shows what tsx would forgive. */
export function launchOf(root: string, entry: Entry, env: Readonly<Record<string, string>>, typed: boolean): Launch {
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
  const loader = typed ? ['--import', `file://${TOOLS}/tsx/dist/loader.mjs`] : [];
  return {
    command: [process.execPath, ...loader, posix.join(INSIDE, entry.file), ...entry.args],
    env: { ...entry.env, ...env },
    cwd,
    timeoutMs: TIMEOUT_MS,
    mounts: [
      { kind: 'read', path: INSIDE, from: root },
      ...(names.length <= MOST_MOUNTS ? writable : []),
      { kind: 'read', path: '/etc/hosts', from: hosts },
      ...(typed ? packageMounts('tsx', import.meta.url) : []),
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
