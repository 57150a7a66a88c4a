import { setTimeout as sleep } from 'node:timers/promises';
import type { Cron } from 'croner';
import type { Log } from '../../visit.js';
import type { AddOptions, Handler, Job, Queue, QueueOptions } from '../queue.js';
import { jobKey, queueDefaults } from '../queue.js';
import type { Database } from './database.js';
import { type Entry, jobTable, type StoredJob } from './job-table.js';
import { underLease } from './lease.js';
import { createOutbox } from './outbox.js';
import { payloadOf, readPayload } from './payload.js';
import { scheduleOnce } from './schedule.js';

export interface PostgresQueueOptions extends QueueOptions {
  /** How long a silent worker keeps its jobs. At least 10. */
  readonly leaseSeconds?: number;
  readonly pollMs?: number;
}

/** During a rolling upgrade, a job from a later release waits this long for a worker of that release. */
const newerJobDelayMs = 30_000;

/**
 * The queue that several processes share. It takes jobs one by one and not through pg-boss's `work`, whose retries
 * can neither fold into a waiting job nor tell a rate limit from a failure.
 */
export function postgresQueue(database: Database, log: Log, options: PostgresQueueOptions = {}): Queue {
  const { concurrency, backoffMs, leaseSeconds = 30, pollMs = 1000 } = { ...queueDefaults, ...options };
  const table = jobTable(database, leaseSeconds);
  const outbox = createOutbox(table);
  const schedules: Cron[] = [];
  const draining = new AbortController();
  const outOfGrace = new AbortController();
  let loops: Promise<void>[] = [];

  const pause = ({ signal }: AbortController): Promise<void> => sleep(pollMs, undefined, { signal }).catch(() => {});

  function add(job: Job, { delayMs = 0, background = false }: AddOptions = {}): Promise<void> {
    return outbox.add({ key: jobKey(job), data: payloadOf(job), delayMs, background });
  }

  /** Runs the job, and returns its next go if it needs one. */
  async function run(stored: StoredJob, handle: Handler, lost: AbortSignal): Promise<Entry | undefined> {
    const again = (delayMs: number | undefined, data = stored.data): Entry | undefined =>
      delayMs === undefined
        ? undefined
        : { key: stored.singletonKey ?? '', background: stored.priority === 0, data, delayMs };
    const payload = readPayload(stored.data);
    if (payload === 'newer') return again(newerJobDelayMs);
    if (payload === 'unreadable') {
      log.warn({ job: stored.id }, 'Dropped a job that cannot be read');
      return undefined;
    }
    const { job, failures } = payload;
    const signal = AbortSignal.any([lost, outOfGrace.signal]);
    const next = await handle(job, { id: stored.id, signal }).then(
      (result) => again(result?.requeueAfterMs),
      () => again(backoffMs[failures], payloadOf(job, failures + 1)),
    );
    return signal.aborted ? again(0) : next;
  }

  /** A job leaves the table only once all that follows from it is there. If we never get to it, its lease runs out. */
  async function finishJob(stored: StoredJob, next: Entry | undefined): Promise<void> {
    do {
      try {
        await outbox.flush();
        if (next) await table.addIfAbsent(next);
        return await table.remove(stored);
      } catch {
        await pause(outOfGrace);
      }
    } while (!outOfGrace.signal.aborted);
  }

  async function takeJobs(handle: Handler): Promise<void> {
    while (!draining.signal.aborted) {
      const stored = await table.take().catch(() => undefined);
      if (!stored) await pause(draining);
      else {
        const next = await underLease(
          leaseSeconds * 1000,
          () => table.renew(stored),
          (lost) => run(stored, handle, lost),
        );
        await finishJob(stored, next);
      }
    }
  }

  async function emptyOutbox(): Promise<void> {
    while (!(draining.signal.aborted && outbox.size() === 0) && !outOfGrace.signal.aborted) {
      await outbox.flush().catch(() => undefined);
      await pause(outbox.size() > 0 ? outOfGrace : draining);
    }
  }

  return {
    add,
    counts: table.counts,
    async work(handle) {
      loops = [emptyOutbox(), ...Array.from({ length: concurrency }, () => takeJobs(handle))];
    },
    async schedule(cron, job) {
      schedules.push(scheduleOnce(database, jobKey(job), cron, () => add(job, { background: true })));
    },
    // A job that an outage lets stay finds its access gone, and ends.
    drop: (installation, repositoryId) => table.drop(installation, repositoryId).catch(() => undefined),
    async drain(graceMs) {
      draining.abort();
      for (const schedule of schedules) schedule.stop();
      const timer = setTimeout(() => outOfGrace.abort(), graceMs);
      await Promise.all(loops);
      clearTimeout(timer);
      if (outbox.size() > 0) log.warn({ jobs: outbox.size() }, 'Jobs could not be stored. The next sweep finds them');
    },
  };
}
