import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { lstat, mkdtemp, readdir, realpath, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';

const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 6);
// A restarted container gives us the process id that we had before, so the name also holds the start time.
const STARTED = Math.round(performance.timeOrigin).toString(36);
const NAME = /^sdkshift-([0-9a-f]{6})-(\d+)-([0-9a-z]+)-/;
const DAY_MS = 24 * 60 * 60 * 1000;
const REMOVAL = { recursive: true, force: true, maxRetries: 3 };

/** Lends `use` an empty private folder. It is removed when `use` ends or the process does. */
export async function withScratch<T>(label: string, use: (dir: string) => Promise<T>): Promise<T> {
  await sweepScratch();
  const dir = await mkdtemp(join(await realpath(tmpdir()), `sdkshift-${HOST}-${process.pid}-${STARTED}-${label}-`));
  const forget = onExit(() => rmSync(dir, REMOVAL));
  try {
    return await use(dir);
  } finally {
    await rm(dir, REMOVAL);
    forget();
  }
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
    if ((host === HOST && ownerIsGone) || Date.now() - stats.mtimeMs > DAY_MS) {
      // Another process may be sweeping the same folder; what is left waits for the next sweep.
      await rm(path, REMOVAL).catch(() => undefined);
    }
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && 'code' in error && error.code === 'EPERM';
  }
}
