import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { gitEntries } from '../../sandbox/git.js';
import { UserError } from '../../user-error.js';
import { LIMITS } from '../limits.js';
import { mayHoldCode, type Unread } from './unread.js';
import { isInstalled } from './vendored.js';

export interface Listing {
  /** The regular files that git would not ignore, sorted. No symlink or submodule is followed. */
  readonly paths: readonly string[];
  readonly unread: readonly Unread[];
}

interface Entry {
  readonly path: string;
  /** `absent` is tracked and outside a sparse checkout. */
  readonly kind: 'file' | 'link' | 'submodule' | 'absent';
}

export function listFiles(dir: string): Listing {
  const known = gitEntries(dir);
  // Git lists nothing in a folder that an enclosing repository ignores, though the user named that very folder.
  const all = known.ok && known.records.length > 0 ? onDisk(dir, known.records.map(entryOf)) : walk(dir);
  const paths = all.flatMap(({ path, kind }) => (kind === 'file' && !isInstalled(path) ? path : [])).sort();
  const unread = new Map(all.flatMap((entry) => whyUnread(dir, entry, all) ?? []).map((each) => [each.path, each]));
  return { paths, unread: [...unread.values()] };
}

const KINDS: Readonly<Record<string, Entry['kind']>> = { 120000: 'link', 160000: 'submodule' };

function entryOf(record: string): Entry {
  if (record.startsWith('?')) {
    // Git lists a repository inside this one as a folder.
    return record.endsWith('/')
      ? { path: record.slice(2, -1), kind: 'submodule' }
      : { path: record.slice(2), kind: 'file' };
  }
  const path = record.slice(record.indexOf('\t') + 1);
  // A name that is not UTF-8 cannot be opened by the string that it became.
  const mayBeAbsent = record.startsWith('S') || path.includes('\uFFFD');
  return { path, kind: KINDS[record.slice(2, 8)] ?? (mayBeAbsent ? 'absent' : 'file') };
}

/** What git says, corrected by what is there. A file that was simply deleted is left out. */
function onDisk(dir: string, listed: readonly Entry[]): Entry[] {
  // A path is listed once for each side of a merge conflict.
  const entries = [...new Map(listed.map((entry) => [entry.path, entry])).values()];
  const own = entries.filter(({ path }) => !isInstalled(path));
  refuseTooMany(own.length);
  for (const { path } of own) refuseTooDeep(path);

  const realFolders = new Map([['.', true]]);
  const isRealFolder = (folder: string): boolean => {
    const real =
      realFolders.get(folder) ?? (isRealFolder(posix.dirname(folder)) && statOf(join(dir, folder))?.isDirectory());
    realFolders.set(folder, real === true);
    return real === true;
  };
  return entries.flatMap(({ path, kind }): Entry | [] => {
    if (path.split('/').includes('..')) return [];
    if (kind === 'link' || kind === 'submodule' || isInstalled(path)) return { path, kind };
    const stats = isRealFolder(posix.dirname(path)) ? statOf(join(dir, path)) : undefined;
    if (stats?.isFile() || stats?.isSymbolicLink()) return { path, kind: stats.isFile() ? 'file' : 'link' };
    return kind === 'absent' ? { path, kind } : [];
  });
}

function whyUnread(dir: string, { path, kind }: Entry, all: readonly Entry[]): Unread | undefined {
  if (isInstalled(path)) {
    const [folder] = /^(?:.*?\/)??node_modules(?=\/)/.exec(path) ?? [];
    const isTestData = /(?:^|\/)_*(?:tests?|fixtures?|mocks)_*\//.test(folder ?? '');
    return folder && !isTestData ? { path: folder, is: 'a committed `node_modules`' } : undefined;
  }
  if (kind === 'submodule') return { path, is: 'a submodule' };
  if (kind === 'file' || !mayHoldCode(path) || isInstalled(`${path}/`)) return undefined;
  if (kind === 'absent') return { path, is: 'not in this checkout' };

  // What a link leads to is read under its own name, if it is listed.
  const to = statOf(join(dir, path))?.isSymbolicLink() ? readlinkSync(join(dir, path)) : undefined;
  const target = to && !posix.isAbsolute(to) ? posix.join(path, '..', to, '.') : undefined;
  const isListed = target === '.' || (target && all.some((each) => `${each.path}/`.startsWith(`${target}/`)));
  return isListed ? undefined : { path, is: "a link to something that is not among the folder's files" };
}

const statOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore;
}

function walk(dir: string): Entry[] {
  const found: Entry[] = [];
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
      if (entry.isFile()) refuseTooMany(found.push({ path, kind: 'file' }));
      else if (entry.isSymbolicLink() && !isInstalled(`${path}/`)) found.push({ path, kind: 'link' });
      else if (!entry.isDirectory()) continue;
      else if (existsSync(join(dir, path, '.git'))) found.push({ path: path.slice(0, -1), kind: 'submodule' });
      else visit(path, ignoreFiles);
    }
  };
  visit('', []);
  return found;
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
