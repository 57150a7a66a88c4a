import { readdirSync, readFileSync, statfsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

// The kernel limits each process and each file. Only a cgroup, which we may not make, would limit them together.

export interface Limits {
  /** For all processes together. */
  readonly memoryMb: number;
  readonly threads: number;
  /** What all commands together may add to the folder. */
  readonly diskMb: number;
}

export interface Folder {
  readonly path: string;
  /** How much it has grown since the first command began. */
  addedMb(): Promise<number>;
}

const POLL_MS = 200;
/** A pause is this many times as long as the look before it, so that watching takes little from the command. */
const PAUSE_PER_LOOK = 20;
const LONGEST_PAUSE_MS = { processes: 1000, disk: 10_000 };
const RESERVE_MB = 256;
const MB = 1024 * 1024;

/** Resolves with the limit that a process and its descendants have passed, as it completes "it …". */
export async function watchUsage(
  pid: number,
  folder: Folder,
  limits: Limits,
  ended: AbortSignal,
): Promise<string | undefined> {
  const startMb = freeMb(folder.path);
  const done = new AbortController();
  const stop = AbortSignal.any([ended, done.signal]);

  const processes = poll(stop, LONGEST_PAUSE_MS.processes, async () => {
    const { memoryMb, threads } = usageBelow(pid);
    if (threads > limits.threads) return `started more than ${limits.threads} processes and threads`;
    if (memoryMb > limits.memoryMb) return `needed more than ${limits.memoryMb} MB`;
    // This also catches what measuring misses, such as a file that is deleted and still open.
    return freeMb(folder.path) < Math.min(RESERVE_MB, startMb / 2) ? 'was about to fill the disk' : undefined;
  });
  const disk = poll(stop, LONGEST_PAUSE_MS.disk, async () =>
    (await folder.addedMb()) > limits.diskMb ? `wrote more than ${limits.diskMb} MB` : undefined,
  );
  return Promise.race([processes, disk]).finally(() => done.abort());
}

async function poll(
  stop: AbortSignal,
  longestMs: number,
  look: () => Promise<string | undefined>,
): Promise<string | undefined> {
  let pauseMs = POLL_MS;
  while (await sleep(pauseMs, true, { signal: stop }).catch(() => false)) {
    const started = performance.now();
    const excess = await look();
    if (excess) return excess;
    pauseMs = Math.min(Math.max(POLL_MS, (performance.now() - started) * PAUSE_PER_LOOK), longestMs);
  }
  return undefined;
}

function freeMb(path: string): number {
  const { bavail, bsize } = statfsSync(path);
  return (bavail * bsize) / MB;
}

/** In the sandbox an orphan stays a descendant: its first process adopts it. */
function usageBelow(pid: number): { memoryMb: number; threads: number } {
  const all = process.platform === 'linux' ? readdirSync('/proc').flatMap(statusOf) : [];
  const family = new Set(all.filter((each) => each.pid === pid));
  // The set grows as children are found.
  for (const parent of family) for (const each of all) if (each.parent === parent.pid) family.add(each);
  return {
    memoryMb: [...family].reduce((sum, { memoryKb }) => sum + memoryKb, 0) / 1024,
    threads: [...family].reduce((sum, { threads }) => sum + threads, 0),
  };
}

function statusOf(name: string): { pid: number; parent: number; threads: number; memoryKb: number }[] {
  if (!/^\d+$/.test(name)) return [];
  try {
    const status = readFileSync(`/proc/${name}/status`, 'utf8');
    const field = (key: string): number => Number(new RegExp(`\n${key}:\\s+(\\d+)`).exec(status)?.[1] ?? 0);
    const memoryKb = field('RssAnon') + field('RssShmem');
    return [{ pid: Number(name), parent: field('PPid'), threads: field('Threads'), memoryKb }];
  } catch {
    // It has just ended.
    return [];
  }
}
