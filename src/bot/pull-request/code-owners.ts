import { lstat, readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import ignore from 'ignore';

/** GitHub reads the first that exists, and none that is larger. */
export const codeOwnersPaths = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];
export const maxCodeOwnersBytes = 3 * 2 ** 20;
/** Matching costs rules times files, and a sample is enough to say whom to ask. */
const maxFiles = 50;
const maxOwners = 5;

/** The people and teams that own `paths` in the clone `dir`. */
export async function codeOwnersOf(dir: string, paths: readonly string[]): Promise<string[]> {
  return ownersIn(await readCodeOwners(dir), paths);
}

export function ownersIn(codeOwners: string, paths: readonly string[]): string[] {
  const unowned = new Set(paths.slice(0, maxFiles));
  const owners = new Set<string>();
  // The last line that matches a file wins, even if it names nobody.
  for (const line of codeOwners.split(/\r?\n/).reverse()) {
    if (unowned.size === 0) break;
    const [pattern, ...names] = line
      .replace(/(^|\s)#.*/, '')
      .trim()
      .split(/(?<!\\)\s+/);
    if (!pattern) continue;
    const owned = [...unowned].filter(matcherOf(pattern));
    for (const path of owned) unowned.delete(path);
    for (const name of owned.length > 0 ? names : []) if (/^@[\w./-]{1,100}$/.test(name)) owners.add(name);
  }
  return [...owners].sort().slice(0, maxOwners);
}

/** As in .gitignore, but `docs/*` does not reach into the folders of `docs`. */
function matcherOf(pattern: string): (path: string) => boolean {
  const matcher = ignore({ ignorecase: false }).add(pattern);
  if (pattern.endsWith('/*')) matcher.add(`!${pattern}/`);
  return (path) => matcher.ignores(path);
}

async function readCodeOwners(dir: string): Promise<string> {
  const root = await realpath(dir);
  for (const place of codeOwnersPaths) {
    const file = join(root, place);
    // No link is followed, as one may lead out of the clone.
    if ((await realpath(file).catch(() => undefined)) !== file) continue;
    const stats = await lstat(file);
    if (stats.isFile()) return stats.size <= maxCodeOwnersBytes ? readFile(file, 'utf8') : '';
  }
  return '';
}
