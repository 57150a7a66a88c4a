import { readCommit, readLeaves } from './objects.js';
import { git } from './store.js';

export interface ChangedFile {
  sha: string;
  filename: string;
  previous_filename?: string;
  status: string;
  additions: number;
  deletions: number;
  changes: number;
  patch?: string;
}

const STATUS: Record<string, string> = { A: 'added', D: 'removed', M: 'modified', R: 'renamed', T: 'changed' };
/** GitHub does not publish its limit. Past this one a file has no patch, like a binary or a bare rename. */
const MAX_PATCH_LINES = 3000;

// History is walked in process: a child process for each request would make long tests slow.

/** Newest first: what `tip` holds and `without` does not. */
export function listCommits(dir: string, tip: string, without?: string): string[] {
  const seen = new Set(without ? listCommits(dir, without) : []);
  const oldestFirst: string[] = [];
  const visit = (sha: string): void => {
    if (seen.has(sha)) return;
    seen.add(sha);
    readCommit(dir, sha).parents.forEach(visit);
    oldestFirst.push(sha);
  };
  visit(tip);
  return oldestFirst.reverse();
}

export function mergeBase(dir: string, a: string, b: string): string | undefined {
  const ofA = new Set(listCommits(dir, a));
  return listCommits(dir, b).find((sha) => ofA.has(sha));
}

/** The paths that `head` changed since it left `base`. */
export function changedPaths(dir: string, base: string, head: string): string[] {
  const leavesOf = (sha: string) => readLeaves(dir, readCommit(dir, sha).tree);
  const [from, to] = [leavesOf(mergeBase(dir, base, head) ?? base), leavesOf(head)];
  const differs = (path: string): boolean => JSON.stringify(from.get(path)) !== JSON.stringify(to.get(path));
  return [...new Set([...from.keys(), ...to.keys()])].filter(differs);
}

export function isMergeable(dir: string, base: string, head: string): boolean {
  const theirs = new Set(changedPaths(dir, head, base));
  return !changedPaths(dir, base, head).some((path) => theirs.has(path)) || mergeTree(dir, base, head) !== undefined;
}

/** The merged tree, or undefined on a conflict. Needs git 2.38. */
export function mergeTree(dir: string, base: string, head: string): string | undefined {
  return git(dir, 'merge-tree', '--write-tree', base, head)?.trim();
}

/** What `head` changed since it left `base`. */
export function changedFiles(dir: string, base: string, head: string): ChangedFile[] {
  if (changedPaths(dir, base, head).length === 0) return [];
  const diff = (...flags: string[]): string => git(dir, 'diff', '-M', ...flags, `${base}...${head}`) ?? '';
  const sections = diff()
    .split(/(?<=^|\n)diff --git /)
    .slice(1);
  const rows = diff('--raw', '-z', '--no-abbrev').matchAll(/:\d+ \d+ \w+ (\w+) (?:R\d+\0([^\0]+)|(\w))\0([^\0]+)\0/g);

  return [...rows].map(([, sha = '', previous, letter = 'R', filename = '']) => {
    // A change of type is printed as a removal and an addition.
    if (letter === 'T') sections.shift();
    const lines = /\n(@@ .*)\n$/s.exec(sections.shift() ?? '')?.[1]?.split('\n') ?? [];
    const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
    return {
      sha,
      filename,
      previous_filename: previous,
      status: STATUS[letter] ?? 'changed',
      additions: count('+'),
      deletions: count('-'),
      changes: count('+') + count('-'),
      patch: lines.length > 0 && lines.length <= MAX_PATCH_LINES ? lines.join('\n') : undefined,
    };
  });
}
