import { posix } from 'node:path';
import type { Tree } from '../../../transforms/kit/migration.js';

/** Something that the repository tracks, which may hold code, and which was not read. */
export interface Unread {
  readonly path: string;
  /** Completes "It is …". */
  readonly is: string;
}

const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|astro|php)$/i;

export const isSource = (path: string): boolean => SOURCE.test(path);

const isSourceOrManifest = (path: string): boolean =>
  isSource(path) || /(?:^|\/)(?:package|composer)\.json$/.test(path);

/** By its name alone. One with no extension may be a folder or a script, unless it is named like LICENSE or `.env`. */
export function mayHoldCode(path: string): boolean {
  const name = posix.basename(path);
  return isSourceOrManifest(path) || (!name.includes('.') && !/^[A-Z_-]+$|file$/.test(name));
}

/** How what git stores in place of a file's content begins. NULs are gone from a text that is not UTF-8. */
const STAND_INS: readonly (readonly [RegExp, string])[] = [
  [/^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\//, 'a Git LFS pointer'],
  [/^\/annex\/objects\//, 'a git-annex pointer'],
  [/^(?:\0?GITCRYPT|U2FsdGVkX1|age-encryption\.org\/|-----BEGIN (?:AGE|PGP) |\$ANSIBLE_VAULT;)/, 'encrypted'],
];

/** What the text of a source file or manifest is, where it is not the real content. */
export function standInOf(path: string, text: string): string | undefined {
  return isSourceOrManifest(path) ? STAND_INS.find(([start]) => start.test(text))?.[1] : undefined;
}

const OTHER_LANGUAGE = /\.(?:coffee|civet|marko|g[jt]s|es6|imba|ipynb)$/i;

/** The files that import a package from code which no rule parses. */
export function importersInOtherLanguages(tree: Tree, name: string): Unread[] {
  const imports = (code: string): boolean =>
    [...code.matchAll(/\b(?:from|import|require)[\s(\\]*['"]([^'"\\]+)/g)].some(
      ([, specifier]) => specifier === name || specifier?.startsWith(`${name}/`),
    );
  return tree.paths
    .filter((path) => imports(codeIn(path, tree)))
    .map((path) => ({ path, is: `code in a \`${posix.extname(path)}\` file` }));
}

/** Pages also quote code, which is not run. */
function codeIn(path: string, tree: Tree): string {
  const text = (): string => tree.read(path) ?? '';
  if (/\.mdx$/i.test(path)) return withoutEverySecond(text().split(/^\s*(?:```|~~~)/m));
  if (/\.html?$/i.test(path))
    return withoutEverySecond(
      text()
        .split(/<\/?script\b/i)
        .slice(1),
    );
  return OTHER_LANGUAGE.test(path) ? text() : '';
}

const withoutEverySecond = (parts: readonly string[]): string => parts.filter((_, index) => index % 2 === 0).join('\n');
