import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';
import { codeOf } from '../user-error.js';

const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 6);
// A restarted container gives us the process id that we had before, so the name also holds the start time.
const STARTED = Math.round(performance.timeOrigin).toString(36);
const NAME = /^sdkshift-([0-9a-f]{6})-(\d+)-([0-9a-z]+)-/;
const DAY_MS = 24 * 60 * 60 * 1000;
const REMOVAL = { recursive: true, force: true, maxRetries: 3 };

/** Lends `use` an empty private folder. It is removed when `use` ends or the process does. */
export async function withScratch<T>(label: string, use: (dir: string) => Promise<T>): Promise<T> {
  const { dir, remove } = await openScratch(label);
  try {
    return await use(dir);
  } finally {
    await remove();
  }
}

/** The same, for a folder that outlasts one call. */
export async function openScratch(label: string): Promise<{ dir: string; remove(): Promise<void> }> {
  await sweepScratch();
  const { dir, forget } = newScratch(label);
  return {
    dir,
    async remove() {
      await rm(dir, REMOVAL).catch(() => removeByForce(dir));
      forget();
    },
  };
}

/** An empty private folder that is removed when the process ends, unless `forget` is called. */
export function newScratch(label: string): { dir: string; forget(): void } {
  const dir = mkdtempSync(join(realpathSync(tmpdir()), `sdkshift-${HOST}-${process.pid}-${STARTED}-${label}-`));
  return { dir, forget: onExit(() => removeScratch(dir)) };
}

export function removeScratch(dir: string): void {
  try {
    rmSync(dir, REMOVAL);
  } catch {
    removeByForce(dir);
  }
}

/** A script can leave folders that are closed to us, or too deep for Node to name. Neither program follows a link. */
function removeByForce(dir: string): void {
  spawnSync('/bin/chmod', ['-R', 'u+rwx', dir], { stdio: 'ignore' });
  spawnSync('/bin/rm', ['-rf', dir], { stdio: 'ignore' });
}

/** A path that all who know the process and the label agree on. A sweep removes it once that process is gone. */
export function scratchPathFor(pid: number, label: string): string {
  return join(tmpdir(), `sdkshift-${HOST}-${pid}-${pid === process.pid ? STARTED : 0}-${label}`);
}

/** For a name that can be guessed, so that another user could have made the folder first. */
export function ensurePrivateFolder(dir: string): string {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const stats = lstatSync(dir);
  const isPrivate = !process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0);
  if (stats.isDirectory() && isPrivate) return dir;
  throw new Error(`${dir} is not a folder of yours alone. Remove it, or set TMPDIR to another place.`);
}

/** Leaves a process behind that sweeps once `pid` has ended, however it ends. */
export function sweepAfter(pid: number): void {
  const script = createRequire(import.meta.url).resolve('#sweeper');
  spawn(process.execPath, [script, String(pid)], { detached: true, stdio: 'ignore' }).unref();
}

/** Removes the folders of processes that were killed before they could. */
export async function sweepScratch(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    const [, host, pid, started] = NAME.exec(name) ?? [];
    if (!pid) continue;
    const path = join(tmpdir(), name);
    const stats = await lstat(path).catch(() => undefined);
    if (!stats || stats.uid !== (process.getuid?.() ?? stats.uid)) continue;
    const ownerIsGone = Number(pid) === process.pid ? started !== STARTED : !isRunning(Number(pid));
    // Age decides only where the owner cannot be asked: a clock can jump, and a job can be in use for long.
    if (host === HOST ? ownerIsGone : Date.now() - stats.mtimeMs > DAY_MS) {
      // Another process may be sweeping the same folder; what is left waits for the next sweep.
      await rm(path, REMOVAL).catch(() => stats.isDirectory() && removeByForce(path));
    }
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
