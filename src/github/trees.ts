import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GitError } from 'simple-git';
import { UserError } from '../user-error.js';
import { fetchInto } from './clone.js';
import type { NewFile, TreeEntry } from './commits.js';
import type { Repository } from './repositories.js';

/** Git's own merges of trees, in a scratch repository. Nothing is checked out, so nothing of the repository runs. */
export interface Trees {
  /** The tree of a commit, with these files written. */
  treeOf(commit: string, files?: readonly NewFile[]): Promise<string>;
  /** Merges two trees that both descend from `root`, and from each of `between`, which do too. */
  merge(root: string, between: readonly string[], sides: readonly [string, string]): Promise<Merged>;
  /** What makes `to` of `from`. */
  differences(from: string, to: string): Promise<TreeEntry[]>;
  bytesOf(blob: string): Promise<Buffer>;
}

export interface Merged {
  readonly tree: string;
  readonly conflicts: readonly string[];
}

const filesPerCall = 200;

export async function fetchTrees(
  repository: Repository,
  commits: readonly string[],
  dir: string,
  signal?: AbortSignal,
): Promise<Trees> {
  const git = await fetchInto(repository, [...new Set(commits)], dir, signal);
  const ask = async (...args: string[]): Promise<string> => (await git.raw(...args)).trim();
  let made = 0;
  // Each has a message of its own, or two of one tree would be one commit.
  const commitOf = (tree: string, parents: readonly string[]): Promise<string> =>
    ask('commit-tree', '--no-gpg-sign', '-m', String(++made), ...parents.flatMap((parent) => ['-p', parent]), tree);

  return {
    async treeOf(commit, files = []) {
      if (files.length === 0) return ask('rev-parse', `${commit}^{tree}`);
      await ask('read-tree', commit);
      for (let start = 0; start < files.length; start += filesPerCall) {
        const batch = files.slice(start, start + filesPerCall);
        await Promise.all(batch.map(({ text, bytes }, index) => writeFile(join(dir, String(index)), bytes ?? text)));
        const blobs = (await ask('hash-object', '-w', '--no-filters', ...Object.keys(batch))).split('\n');
        const entries = batch.map(
          ({ path, executable }, index) => `${executable ? 100755 : 100644},${blobs[index]},${path}`,
        );
        await ask('update-index', '--add', ...entries.flatMap((entry) => ['--cacheinfo', entry]));
      }
      return ask('write-tree');
    },

    async merge(root, between, [one, other]) {
      const first = await commitOf(root, []);
      const parents = between.length === 0 ? [first] : [];
      for (const tree of between) parents.push(await commitOf(tree, [first]));
      const sides = [await commitOf(one, parents), await commitOf(other, parents)];
      // A conflict is exit code 1, with the same output.
      const output = await git
        .raw('merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...sides)
        .catch((error: unknown) => (error instanceof GitError ? error.message : Promise.reject(error)));
      const [tree = '', ...conflicts] = output.split('\0').filter(Boolean);
      if (/^[0-9a-f]{40,64}$/.test(tree)) return { tree, conflicts };
      signal?.throwIfAborted();
      throw new UserError(`git could not merge, which needs git 2.38 or later: ${output.split('\n')[0]}`);
    },

    async differences(from, to) {
      const output = await git.raw('diff-tree', '-r', '-z', '--no-renames', '--no-abbrev', from, to);
      return Array.from(output.matchAll(/:(\d+) (\d+) \w+ (\w+) (\w)\0([^\0]+)\0/g), (match) => {
        const [, oldMode = '', mode = '', sha, status, path = ''] = match;
        return status === 'D' ? { path, mode: oldMode } : { path, mode, sha };
      });
    },

    bytesOf: (blob) => git.binaryCatFile(['blob', blob]),
  };
}
