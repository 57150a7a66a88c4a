import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lockfileNames } from '../../../packages/npm/lockfiles.js';
import { ancestors, treePath } from '../../../packages/paths.js';
import { workTreeRoot } from '../../../sandbox/git.js';

/**
 * The lockfile, as a path from `dir`, of a workspace above `dir` that has it as a member. A migration of `dir` alone
 * leaves that lockfile stale. Nothing is looked at beyond the git repository that holds `dir`.
 */
export function enclosingLockfile(dir: string): string | undefined {
  const top = workTreeRoot(dir);
  if (top === undefined) return undefined;
  const found = ancestors(treePath(top, dir))
    .slice(1)
    .flatMap((root) => lockfileNames.map((name) => join(top, root, name)))
    .find((lockfile) => hasMember(lockfile, dir));
  return found && treePath(dir, found);
}

function hasMember(lockfile: string, dir: string): boolean {
  const text = textOf(lockfile);
  // Yarn 1 does not record the members.
  if (text.includes('yarn lockfile v1'))
    return textOf(join(dirname(lockfile), 'package.json')).includes('"workspaces"');
  const member = treePath(dirname(lockfile), dir);
  return ['"', '\n  ', 'workspace:'].some((start) =>
    ['"', ':', '/'].some((end) => text.includes(start + member + end)),
  );
}

const textOf = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');
