import { randomUUID } from 'node:crypto';
import { chmodSync, chownSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { FileChange } from '../report/report.js';
import { codeOf, messageOf, UserError } from '../user-error.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface Staged {
  readonly path: string;
  readonly target: string;
  readonly draft: string;
  /** Where the old file waits until every new one is in place. Absent for a new file. */
  readonly backup?: string;
}

/**
 * Writes every change or none. All new texts go to drafts first, which is where a disk fills up. They are then renamed
 * into place, which takes no room and can be undone. A signal that comes meanwhile is held until the folder is whole.
 */
export async function writeChanges(dir: string, changes: readonly FileChange[]): Promise<void> {
  const undo: (() => void)[] = [];
  const signals = holdSignals();
  const staged: Staged[] = [];
  let current = '';
  try {
    for (const change of changes) {
      current = change.path;
      staged.push(stage(dir, change, undo));
      await signals.throwIfAny();
    }
    for (const file of staged) {
      current = file.path;
      swapIn(file, undo);
    }
    await signals.throwIfAny();
  } catch (error) {
    for (const step of undo.reverse()) step();
    signals.release();
    throw new UserError(`Cannot write ${current}: ${causeOf(error)}. No file was changed.`);
  }
  for (const { backup } of staged) if (backup) rmSync(backup);
  signals.release();
}

function stage(dir: string, { path, before, after }: FileChange, undo: (() => void)[]): Staged {
  const target = join(dir, path);
  refuseSymlinkedFolders(dir, path);
  const old = lstatSync(target, { throwIfNoEntry: false });
  if (before === undefined && old) throw new Error('something ignored or linked already has that name');
  if (before !== undefined && !(old?.isFile() && readFileSync(target, 'utf8') === before)) {
    throw new Error('it changed while sdkshift was running, so run the command again');
  }

  const createdFolder = mkdirSync(dirname(target), { recursive: true });
  if (createdFolder) undo.push(() => rmSync(createdFolder, { recursive: true }));
  const stem = join(dirname(target), `.sdkshift-${randomUUID()}`);
  const draft = `${stem}.new`;
  undo.push(() => rmSync(draft, { force: true }));
  writeFileSync(draft, after, { flag: 'wx', mode: old ? 0o600 : 0o666 });
  if (!old) return { path, target, draft };

  // Root in a container would otherwise take the file away from its owner.
  if (process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
  chmodSync(draft, old.mode);
  return { path, target, draft, backup: `${stem}.old` };
}

function swapIn({ target, draft, backup }: Staged, undo: (() => void)[]): void {
  if (backup) {
    renameSync(target, backup);
    undo.push(() => renameSync(backup, target));
  } else {
    undo.push(() => rmSync(target, { force: true }));
  }
  renameSync(draft, target);
}

function refuseSymlinkedFolders(dir: string, path: string): void {
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    if (lstatSync(join(dir, folder), { throwIfNoEntry: false })?.isSymbolicLink())
      throw new Error(`${folder} is a symlink`);
  }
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
