import { randomUUID } from 'node:crypto';
import { Cron } from 'croner';
import PQueue from 'p-queue';
import type { AddOptions, Handler, Job, Queue, QueueOptions } from './queue.js';
import { jobKey, queueDefaults } from './queue.js';

interface Waiting {
  readonly job: Job;
  readonly failures: number;
  readonly background: boolean;
  readonly dueAt: number;
  timer?: NodeJS.Timeout;
}

/** The queue of a single process. It stores nothing: the sweep at the next start finds whatever was lost. */
export function memoryQueue(options: QueueOptions = {}): Queue {
  const { concurrency, backoffMs } = { ...queueDefaults, ...options };
  const workers = new PQueue({ concurrency, autoStart: false });
  const waiting = new Map<string, Waiting>();
  const running = new Set<string>();
  const schedules: Cron[] = [];
  const abort = new AbortController();
  let handle: Handler | undefined;
  let draining = false;

  function put(job: Job, { delayMs = 0, background = false }: AddOptions, failures = 0): void {
    if (draining) return;
    const key = jobKey(job);
    const other = waiting.get(key);
    clearTimeout(other?.timer);
    const entry = {
      job,
      failures,
      background: background && (other?.background ?? true),
      dueAt: Math.min(Date.now() + delayMs, other?.dueAt ?? Number.POSITIVE_INFINITY),
    };
    waiting.set(key, entry);
    if (!running.has(key)) release(key, entry);
  }

  function release(key: string, entry: Waiting): void {
    const enqueue = (): void => void workers.add(() => run(key, entry), { priority: entry.background ? 0 : 1 });
    if (entry.dueAt <= Date.now()) enqueue();
    else entry.timer = setTimeout(enqueue, entry.dueAt - Date.now());
  }

  async function run(key: string, entry: Waiting): Promise<void> {
    // It has been replaced or dropped since it was handed to the workers.
    if (waiting.get(key) !== entry) return;
    const { job, failures, background } = entry;
    waiting.delete(key);
    running.add(key);
    const again = (delayMs: number | undefined, count: number): void => {
      if (delayMs !== undefined && !waiting.has(key)) put(job, { delayMs, background }, count);
    };
    try {
      again((await handle?.(job, { id: randomUUID(), signal: abort.signal }))?.requeueAfterMs, failures);
    } catch {
      again(backoffMs[failures], failures + 1);
    }
    running.delete(key);
    const next = waiting.get(key);
    if (next) release(key, next);
  }

  function forget(matches: (job: Job) => boolean): void {
    for (const [key, { job, timer }] of waiting) {
      if (!matches(job)) continue;
      clearTimeout(timer);
      waiting.delete(key);
    }
  }

  return {
    async work(handler) {
      handle = handler;
      workers.start();
    },
    add: async (job, options = {}) => put(job, options),
    async schedule(cron, job) {
      schedules.push(new Cron(cron, { timezone: 'UTC' }, () => put(job, { background: true })));
    },
    async drop(installation, repositoryId) {
      const isNamed = (job: Job): boolean => !repositoryId || (job.kind === 'repository' && job.id === repositoryId);
      forget((job) => job.kind !== 'sweep' && job.installation === installation && isNamed(job));
    },
    async drain(graceMs) {
      draining = true;
      for (const schedule of schedules) schedule.stop();
      forget(() => true);
      workers.clear();
      const timer = setTimeout(() => abort.abort(), graceMs);
      await workers.onIdle();
      clearTimeout(timer);
    },
    counts: async () => ({ waiting: waiting.size, running: running.size }),
  };
}
