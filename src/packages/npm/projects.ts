import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Tree } from '../../../transforms/kit/migration.js';
import { objectAt, readJsonOrYaml } from '../json.js';
import { isManifestOf } from '../manifests.js';
import { ancestors, dirOf, fileIn, isInside, relativeTo } from '../paths.js';
import { lockfileNames } from './lockfiles.js';

/** What one run of a package manager installs: a workspace, or a package on its own. */
export interface Project {
  readonly dir: string;
  /** The folders of its packages, its own first. */
  readonly members: readonly string[];
  /** File names, in `dir`. */
  readonly lockfiles: readonly string[];
}

export function workspaceGlobs(tree: Tree, dir: string): string[] {
  const { workspaces } = readJsonOrYaml(tree, fileIn(dir, 'package.json'));
  const globs = [
    readJsonOrYaml(tree, fileIn(dir, 'pnpm-workspace.yaml')).packages,
    workspaces,
    objectAt(workspaces).packages,
  ].find(Array.isArray);
  return (globs ?? []).filter((glob) => typeof glob === 'string');
}

/** Every project in the tree. A member with a lockfile of its own is also a project, listed after its workspace. */
export function projectsOf(tree: Tree): Project[] {
  const paths = new Set(tree.paths);
  const packages = tree.paths.filter((path) => isManifestOf(path, 'npm')).map(dirOf);
  const workspaces = tree.paths.filter((path) => posix.basename(path) === 'pnpm-workspace.yaml').map(dirOf);
  const dirs = [...new Set([...packages, ...workspaces])].sort((a, b) => ancestors(a).length - ancestors(b).length);

  const membersOf = (dir: string): string[] => {
    const globs = workspaceGlobs(tree, dir).map((glob) => glob.replace(/^(!?)\.\//, '$1').replace(/\/+$/, ''));
    const included = globs.filter((glob) => glob && !glob.startsWith('!'));
    const ignore = globs.filter((glob) => glob.length > 1 && glob.startsWith('!')).map((glob) => glob.slice(1));
    if (included.length === 0) return [dir];
    const matches = picomatch(included, { ignore });
    return [
      dir,
      ...packages.filter((other) => other !== dir && isInside(other, dir) && matches(relativeTo(dir, other))),
    ];
  };

  const claimed = new Set<string>();
  return dirs.flatMap((dir) => {
    const lockfiles = [...lockfileNames, 'bun.lockb'].filter((name) => paths.has(fileIn(dir, name)));
    if (claimed.has(dir) && lockfiles.length === 0) return [];
    const members = membersOf(dir);
    for (const member of members) claimed.add(member);
    return [{ dir, members, lockfiles }];
  });
}
