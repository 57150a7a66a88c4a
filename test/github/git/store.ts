import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { readObject } from './objects.js';

export const GIT_ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null' };

// Pushes are unpacked and nothing is ever collected, so every object and ref stays a file that we can read.
const CONFIG = `[core]
  bare = true
  quotePath = false
[gc]
  auto = 0
[receive]
  autoGc = false
  unpackLimit = 100000000
  hideRefs = refs/pull
[uploadpack]
  allowAnySHA1InWant = true
  allowFilter = true
[http]
  receivePack = true
`;

/** Makes a bare repository. A fork shares its parent's objects, as on GitHub. */
export function createStore(dir: string, defaultBranch: string, parent?: string): void {
  mkdirSync(join(dir, 'refs'), { recursive: true });
  if (parent) symlinkSync(join(parent, 'objects'), join(dir, 'objects'));
  else mkdirSync(join(dir, 'objects'));
  writeFileSync(join(dir, 'config'), CONFIG);
  writeFileSync(join(dir, 'HEAD'), `ref: refs/heads/${defaultBranch}\n`);
}

/** Undefined when git says no. Synchronous, so that each request is atomic. */
export function git(dir: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', ['--git-dir', dir, ...args], {
    env: GIT_ENV,
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  return status === 0 ? stdout : undefined;
}

export function isRefName(ref: string): boolean {
  return /^refs\/[^/]+\/./.test(ref) && !/\.\.|\/[./]|[\s~^:?*[\\]|@\{|(\/|\.|\.lock)$/.test(ref);
}

export function readRef(dir: string, ref: string): string | undefined {
  const path = join(dir, ref);
  return isRefName(ref) && existsSync(path) && statSync(path).isFile() ? readFileSync(path, 'utf8').trim() : undefined;
}

export function writeRef(dir: string, ref: string, sha: string): void {
  mkdirSync(dirname(join(dir, ref)), { recursive: true });
  writeFileSync(join(dir, ref), `${sha}\n`);
}

export function deleteRef(dir: string, ref: string): void {
  rmSync(join(dir, ref));
  for (
    let folder = dirname(ref);
    folder !== 'refs' && readdirSync(join(dir, folder)).length === 0;
    folder = dirname(folder)
  ) {
    rmdirSync(join(dir, folder));
  }
}

export function listRefs(dir: string, under = 'refs'): string[] {
  if (!existsSync(join(dir, under))) return [];
  const paths = readdirSync(join(dir, under), { recursive: true, encoding: 'utf8' });
  return paths
    .map((path) => `${under}/${path}`)
    .filter((ref) => readRef(dir, ref))
    .sort();
}

/** The commit that a SHA, branch, tag or ref names. */
export function resolveCommit(dir: string, name: string): string | undefined {
  if (readObject(dir, 'commit', name)) return name;
  if (name === 'HEAD') return readRef(dir, readFileSync(join(dir, 'HEAD'), 'utf8').slice('ref: '.length).trim());
  return ['', 'refs/', 'refs/heads/', 'refs/tags/'].map((prefix) => readRef(dir, prefix + name)).find(Boolean);
}
