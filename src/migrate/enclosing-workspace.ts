import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { lockfileNames } from '../packages/npm/locked.js';

/**
 * The lockfile, as a path from `dir`, of a workspace above `dir` that has it as a member. A migration of `dir` alone
 * leaves that lockfile stale. Nothing is looked at beyond the git repository that holds `dir`.
 */
export function enclosingLockfile(dir: string): string | undefined {
  const above: string[] = [];
  for (let folder = dir; !existsSync(join(folder, '.git')); folder = dirname(folder)) {
    if (folder === dirname(folder)) return undefined;
    above.push(dirname(folder));
  }
  const found = above
    .flatMap((root) => lockfileNames.map((name) => join(root, name)))
    .find((lockfile) => lists(lockfile, dir));
  return found && posixPath(relative(dir, found));
}

function lists(lockfile: string, dir: string): boolean {
  const text = textOf(lockfile);
  // Yarn 1 does not record the members.
  if (text.includes('yarn lockfile v1'))
    return textOf(join(dirname(lockfile), 'package.json')).includes('"workspaces"');
  const member = posixPath(relative(dirname(lockfile), dir));
  return ['"', '\n  ', 'workspace:'].some((start) =>
    ['"', ':', '/'].some((end) => text.includes(start + member + end)),
  );
}

const textOf = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');

const posixPath = (path: string): string => path.split(sep).join('/');
