import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { codeOf } from '../user-error.js';

/** What git printed, split at NUL. `failure` is absent when the folder is simply not under git, or git is missing. */
export type GitAnswer =
  { readonly ok: true; readonly records: readonly string[] } | { readonly ok: false; readonly failure?: string };

const INHERITED = ['PATH', 'HOME', 'XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL', 'USERPROFILE', 'SystemRoot'];
const LIST = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--exclude=node_modules/'];

/** The nearest folder, from `dir` upwards, that is the root of a git work tree. */
export function workTreeRoot(dir: string): string | undefined {
  if (existsSync(join(dir, '.git'))) return dir;
  return dirname(dir) === dir ? undefined : workTreeRoot(dirname(dir));
}

/** Tracked files under `dir`, and untracked ones that are not ignored. */
export function gitFiles(dir: string): GitAnswer {
  return git(dir, LIST);
}

/** The same, each as a tag, then for a tracked one its mode, id and stage and a tab, and then its path. */
export function gitEntries(dir: string): GitAnswer {
  return git(dir, [...LIST, '-t', '--stage']);
}

/** Changed, staged and untracked paths under `dir`, from the root of its repository. */
export function gitChanges(dir: string): GitAnswer {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=all', '--untracked-files=normal'];
  const answer = git(dir, [...status, '--', '.'], withoutOwnFilters(dir));
  return answer.ok ? { ok: true, records: answer.records.map((record) => record.slice('XY '.length)) } : answer;
}

/** The commit at which the work tree's own history left that of `ref`. Undefined where git knows of none. */
export function forkPoint(dir: string, ref: string): string | undefined {
  return firstLine(git(dir, ['merge-base', '--end-of-options', ref, 'HEAD']));
}

/** Writes one commit of the repository at `root` into the empty folder `target`, with none of its config or hooks. */
export function checkOutInto(root: string, commit: string, target: string): GitAnswer {
  const objects = firstLine(git(root, ['rev-parse', '--git-path', 'objects'])) ?? '';
  const made = git(target, ['init', '--quiet', `--object-format=${commit.length > 40 ? 'sha256' : 'sha1'}`]);
  if (!made.ok) return made;
  mkdirSync(join(target, '.git/objects/info'), { recursive: true });
  writeFileSync(join(target, '.git/objects/info/alternates'), `${resolve(root, objects)}\n`);
  // Line ends must come out as in their own work tree, and large files are not fetched.
  const lineEnds = firstLine(git(root, ['config', 'core.autocrlf'])) ?? 'false';
  const withoutLfs = ['smudge', 'process', 'required'].map((key): [string, string] => [`filter.lfs.${key}`, '']);
  return git(target, ['read-tree', '--reset', '-u', commit], [['core.autocrlf', lineEnds], ...withoutLfs]);
}

function firstLine(answer: GitAnswer): string | undefined {
  return answer.ok ? answer.records[0]?.split('\n')[0] : undefined;
}

/** `git status` pipes files through filter programs. The user's own (Git LFS) stay on; the repository's do not run. */
function withoutOwnFilters(dir: string): [string, string][] {
  const answer = git(dir, ['config', '-z', '--show-scope', '--name-only', '--get-regexp', '^filter\\.']);
  if (!answer.ok) return [];
  const scopeOf = (index: number): string => answer.records[index - 1] ?? '';
  return answer.records
    .filter((_, index) => index % 2 === 1 && !['system', 'global'].includes(scopeOf(index)))
    .map((key) => key.slice(0, key.lastIndexOf('.')))
    .flatMap((filter) => ['clean', 'process', 'required'].map((key): [string, string] => [`${filter}.${key}`, '']));
}

/** Asks git a question without letting the repository's config start a program, take a lock or reach a remote. */
function git(dir: string, args: readonly string[], overrides: readonly [string, string][] = []): GitAnswer {
  const config: [string, string][] = [['core.fsmonitor', ''], ['core.hooksPath', '/dev/null'], ...overrides];
  const env = Object.fromEntries([
    ...INHERITED.map((name) => [name, process.env[name]]),
    ...config.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ]);
  const done = spawnSync('git', ['-C', dir, ...args], {
    env: {
      ...env,
      GIT_CONFIG_COUNT: String(config.length),
      GIT_OPTIONAL_LOCKS: '0',
      GIT_ALLOW_PROTOCOL: 'none',
      LC_ALL: 'C',
    },
    encoding: 'utf8',
    maxBuffer: 256 * 1024 * 1024,
    timeout: 60_000,
  });
  if (done.status === 0) return { ok: true, records: done.stdout ? done.stdout.replace(/\0$/, '').split('\0') : [] };
  if (codeOf(done.error) === 'ENOENT' || done.stderr?.includes('not a git repository')) return { ok: false };
  return { ok: false, failure: done.error?.message ?? done.stderr.trim().split('\n')[0] };
}
