import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { gitFiles } from '../../sandbox/git.js';
import { UserError } from '../../user-error.js';
import { LIMITS } from '../limits.js';
import { isInstalled } from './vendored.js';

/** The regular files under `dir` that git would not ignore, sorted. No symlink or submodule is followed. */
export function listFiles(dir: string): string[] {
  const known = gitFiles(dir);
  // Git lists nothing in a folder that an enclosing repository ignores, though the user named that very folder.
  const paths = known.ok && known.records.length > 0 ? regularFiles(dir, known.records) : walk(dir);
  return paths.sort();
}

function regularFiles(dir: string, listed: readonly string[]): string[] {
  // A path is listed once for each side of a merge conflict.
  const paths = [...new Set(listed)].filter((path) => !isInstalled(path));
  refuseTooMany(paths.length);
  for (const path of paths) refuseTooDeep(path);

  const realFolders = new Map([['.', true]]);
  const isRealFolder = (folder: string): boolean => {
    const real =
      realFolders.get(folder) ?? (isRealFolder(posix.dirname(folder)) && isKind('isDirectory', join(dir, folder)));
    realFolders.set(folder, real);
    return real;
  };
  return paths.filter(
    (path) => !path.split('/').includes('..') && isRealFolder(posix.dirname(path)) && isKind('isFile', join(dir, path)),
  );
}

function isKind(kind: 'isFile' | 'isDirectory', path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.[kind]() ?? false;
}

interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore;
}

function walk(dir: string): string[] {
  const paths: string[] = [];
  const visit = (folder: string, inherited: readonly IgnoreFile[]): void => {
    refuseTooDeep(folder);
    const entries = readdirSync(join(dir, folder), { withFileTypes: true });
    const own = entries.some((entry) => entry.name === '.gitignore' && entry.isFile())
      ? [{ folder, rules: ignore({ ignorecase: false }).add(readFileSync(join(dir, folder, '.gitignore'), 'utf8')) }]
      : [];
    const ignoreFiles = [...own, ...inherited];
    for (const entry of entries) {
      const path = `${folder}${entry.name}${entry.isDirectory() ? '/' : ''}`;
      if (entry.name === '.git' || isInstalled(path) || isIgnored(path, ignoreFiles)) continue;
      if (entry.isFile()) refuseTooMany(paths.push(path));
      else if (entry.isDirectory() && !existsSync(join(dir, path, '.git'))) visit(path, ignoreFiles);
    }
  };
  visit('', []);
  return paths;
}

/** The nearest `.gitignore` with a word on the path decides. */
function isIgnored(path: string, nearestFirst: readonly IgnoreFile[]): boolean {
  for (const { folder, rules } of nearestFirst) {
    const { ignored, unignored } = rules.test(path.slice(folder.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

function refuseTooMany(count: number): void {
  if (count <= LIMITS.files) return;
  const limit = LIMITS.files.toLocaleString('en-US');
  throw new UserError(`The folder holds more than ${limit} files, the limit. Run sdkshift on one project inside it.`);
}

function refuseTooDeep(path: string): void {
  if (path.length <= LIMITS.depth || path.split('/').length - 1 <= LIMITS.depth) return;
  const top = path.slice(0, path.indexOf('/'));
  throw new UserError(
    `${top}/ is nested more than ${LIMITS.depth} folders deep, the limit. Flatten it or have git ignore it.`,
  );
}
