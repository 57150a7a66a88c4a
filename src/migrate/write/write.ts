import { chmodSync, chownSync, lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { encodingOf } from '../../packages/binary.js';
import type { FileChange } from '../../report/report.js';
import { codeOf, messageOf, UserError } from '../../user-error.js';
import { finish, type Journal, openJournal, type Places, placesOf, refuseSymlinkedFolders, undo } from './journal.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Writes every change or none. All new texts go to drafts first, which is where a disk fills up. They are then renamed
 * into place, which takes no room and can be undone. A signal that comes meanwhile is held until the folder is whole,
 * and after one that cannot be held, the journal lets the next run make it so.
 */
export async function writeChanges(dir: string, changes: readonly FileChange[]): Promise<void> {
  if (changes.length === 0) return;
  const signals = holdSignals();
  let journal: Journal | undefined;
  let current = '';
  try {
    // No journal may name a place that cannot be written, as undoing it would fail there too.
    for (const { path } of changes) {
      current = path;
      refuseSymlinkedFolders(dir, path);
    }
    journal = openJournal(dir, changes);
    for (const change of changes) {
      current = change.path;
      writeDraft(placesOf(dir, journal, current), change);
      await signals.throwIfAny();
    }
    for (const { path, before } of changes) {
      current = path;
      const { target, draft, backup } = placesOf(dir, journal, path);
      if (before === undefined) writeFileSync(backup, '', { flag: 'wx' });
      else renameSync(target, backup);
      renameSync(draft, target);
    }
    await signals.throwIfAny();
  } catch (error) {
    if (journal) undo(dir, journal);
    signals.release();
    throw new UserError(`Cannot write ${current}: ${causeOf(error)}. No file was changed.`);
  }
  finish(dir, journal);
  signals.release();
}

function writeDraft({ target, draft }: Places, { path, before, after }: FileChange): void {
  const encoding = encodingOf(path);
  const old = lstatSync(target, { throwIfNoEntry: false });
  if (before === undefined && old) throw new Error('something ignored or linked already has that name');
  if (before !== undefined && !(old?.isFile() && readFileSync(target, encoding) === before)) {
    throw new Error('it changed while sdkshift was running, so run the command again');
  }
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(draft, after, { encoding, flag: 'wx', mode: old ? 0o600 : 0o666 });
  if (!old) return;
  // Root in a container would otherwise take the file away from its owner.
  if (process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
  chmodSync(draft, old.mode);
}

function causeOf(error: unknown): string {
  const code = codeOf(error);
  if (code === 'ENOSPC' || code === 'EDQUOT') return 'the disk is full';
  if (code === 'EACCES' || code === 'EPERM' || code === 'EROFS') return 'its folder is not writable';
  return messageOf(error);
}

/** Takes the signals from every other listener, any of which might end the process, until `release` passes them on. */
function holdSignals(): { throwIfAny(): Promise<void>; release(): void } {
  let received: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => {
    received = signal;
  };
  const displaced = SIGNALS.flatMap((signal) => process.listeners(signal).map((listener) => ({ signal, listener })));
  for (const signal of SIGNALS) process.on(signal, hold);
  for (const { signal, listener } of displaced) process.off(signal, listener);
  return {
    async throwIfAny() {
      await setImmediate();
      if (received) throw new Error(`stopped by ${received}`);
    },
    release() {
      for (const { signal, listener } of displaced) process.on(signal, listener);
      for (const signal of SIGNALS) process.off(signal, hold);
      if (received) process.kill(process.pid, received);
    },
  };
}
