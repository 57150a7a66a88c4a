import { createHash, randomUUID } from 'node:crypto';
import {
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { bytesOf } from '../../packages/binary.js';
import type { FileChange } from '../../report/report.js';
import { codeOf, UserError } from '../../user-error.js';
import { JOURNAL, JOURNAL_OF_FINISHED } from './interrupted.js';

/** What a write is about to do, so that the next run can undo one that was killed. */
export interface Journal {
  /** In the name of each draft and backup. */
  readonly id: string;
  readonly pid: number;
  /** With digests of their texts. */
  readonly files: readonly { readonly path: string; readonly before?: string; readonly after: string }[];
  readonly newFolders: readonly string[];
}

export interface Places {
  readonly target: string;
  readonly draft: string;
  /** Where the old file waits until every new one is in place. For a new file it is empty, and only marks the swap. */
  readonly backup: string;
}

const digest = (content: string | Buffer): string => createHash('sha256').update(content).digest('hex');
const statOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

export function openJournal(dir: string, changes: readonly FileChange[]): Journal {
  const files = changes.map(({ path, before, after }) => ({
    path,
    before: before === undefined ? undefined : digest(bytesOf(path, before)),
    after: digest(bytesOf(path, after)),
  }));
  const folders = new Set(changes.flatMap(({ path }) => foldersOf(path)));
  const newFolders = [...folders].filter((folder) => !statOf(join(dir, folder)));
  const journal = { id: randomUUID(), pid: process.pid, files, newFolders };
  try {
    writeFileSync(join(dir, JOURNAL), JSON.stringify(journal), { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') rmSync(join(dir, JOURNAL), { force: true });
    throw error;
  }
  return journal;
}

export function refuseSymlinkedFolders(dir: string, path: string): void {
  const link = foldersOf(path).find((folder) => statOf(join(dir, folder))?.isSymbolicLink());
  if (link) throw new UserError(`${link} is a symlink`);
}

export function placesOf(dir: string, { id }: Journal, path: string): Places {
  refuseSymlinkedFolders(dir, path);
  const target = join(dir, path);
  const stem = join(dirname(target), `.sdkshift-${id}-${digest(path).slice(0, 16)}`);
  return { target, draft: `${stem}.new`, backup: `${stem}.old` };
}

/** Once every new file is in place. The rename is the moment from which the write stands. */
export function finish(dir: string, journal: Journal): void {
  renameSync(join(dir, JOURNAL), join(dir, JOURNAL_OF_FINISHED));
  removeBackups(dir, journal);
}

/** Puts every old file back. It can itself be killed and run again. */
export function undo(dir: string, journal: Journal): void {
  const files = journal.files.map((file) => ({ ...file, ...placesOf(dir, journal, file.path) }));
  const swapped = files.filter(({ backup }) => statOf(backup));
  const edited = swapped.find(({ target, before, after }) => {
    const stats = statOf(target);
    return stats && !(stats.isFile() && [before, after].includes(digest(readFileSync(target))));
  });
  if (edited) {
    throw new UserError(
      `An interrupted migration cannot be undone, as ${edited.path} was edited since. Move that file away, and run the command again.`,
    );
  }
  for (const { target, backup, before } of swapped) {
    if (before !== undefined) renameSync(backup, target);
    else for (const path of [target, backup]) rmSync(path, { force: true });
  }
  for (const { draft } of files) rmSync(draft, { force: true });
  const isOnTheWay = (folder: string): boolean => files.some(({ path }) => path.startsWith(`${folder}/`));
  for (const folder of journal.newFolders.filter(isOnTheWay).sort().reverse()) {
    const path = join(dir, folder);
    if (statOf(path)?.isDirectory() && readdirSync(path).length === 0) rmdirSync(path);
  }
  rmSync(join(dir, JOURNAL));
}

export function removeBackups(dir: string, journal: Journal): void {
  for (const { path } of journal.files) rmSync(placesOf(dir, journal, path).backup, { force: true });
  rmSync(join(dir, JOURNAL_OF_FINISHED));
}

function foldersOf(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [] : [...foldersOf(folder), folder];
}
