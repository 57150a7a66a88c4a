// In the place of git's merges, for the same reason. A file that both sides have changed is a conflict.
import { readCommit, readLeaves, readObject, writeObject, writeTree } from '../../github/git/objects.js';
import { host } from './clone.js';

export async function fetchTrees({ fullName }) {
  const { dir } = host.github.repo(fullName).data;
  const pathsOf = (...trees) => [...new Set(trees.flatMap((leaves) => [...leaves.keys()]))].sort();

  function mergeThree(ancestor, one, other) {
    const [old, a, b] = [ancestor, one, other].map((tree) => readLeaves(dir, tree));
    const [leaves, conflicts] = [new Map(), []];
    for (const path of pathsOf(a, b)) {
      const [was, left, right] = [old, a, b].map((side) => side.get(path)?.sha);
      if (left !== was && right !== was && left !== right) conflicts.push(path);
      const entry = (left === was ? b : a).get(path);
      if (entry) leaves.set(path, entry);
    }
    return { tree: writeTree(dir, leaves), conflicts };
  }

  return {
    async treeOf(commit, files = []) {
      const leaves = readLeaves(dir, readCommit(dir, commit).tree);
      for (const { path, text } of files) leaves.set(path, { mode: '100644', sha: writeObject(dir, 'blob', text) });
      return writeTree(dir, leaves);
    },
    merge: async (root, between, sides) =>
      mergeThree(between.length > 0 ? mergeThree(root, ...between).tree : root, ...sides),
    async differences(from, to) {
      const [a, b] = [readLeaves(dir, from), readLeaves(dir, to)];
      const changed = pathsOf(a, b).filter((path) => a.get(path)?.sha !== b.get(path)?.sha);
      return changed.map((path) => ({ path, mode: '100644', sha: b.get(path)?.sha }));
    },
    bytesOf: async (blob) => readObject(dir, 'blob', blob),
  };
}
