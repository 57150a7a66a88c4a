import type { JobWithMetadata } from 'pg-boss';
import type { AddOptions, Queue } from '../queue.js';
import type { Database } from './database.js';
import { bossSchema, queueName } from './schema.js';

export type StoredJob = JobWithMetadata<object>;

export interface Entry extends Required<AddOptions> {
  readonly key: string;
  readonly data: object;
}

/** The rows of the queue. Under pg-boss's `stately` policy a key has one that is new and one that runs, at most. */
export interface JobTable extends Pick<Queue, 'drop' | 'counts'> {
  /** Adds the entry unless one waits under its key, and says whether it did. */
  addIfAbsent(entry: Entry): Promise<boolean>;
  /** Adds the entry, or folds it into the one that waits. */
  addOrMerge(entry: Entry): Promise<void>;
  take(): Promise<StoredJob | undefined>;
  /** Whether the job is still ours. */
  renew(job: StoredJob): Promise<boolean>;
  remove(job: StoredJob): Promise<void>;
}

const table = `${bossSchema}.job`;
/** pg-boss retries only the jobs whose worker died. A job that keeps killing workers waits for the next sweep. */
const rescue = { retryLimit: 3, retryDelay: 0, expireInSeconds: 24 * 60 * 60 };

export function jobTable({ boss, use, query }: Database, leaseSeconds: number): JobTable {
  const placeOf = ({ key, delayMs, background }: Entry) => ({
    singletonKey: key,
    priority: background ? 0 : 1,
    startAfter: `${Math.max(0, Math.ceil(delayMs))} milliseconds`,
  });
  async function addIfAbsent(entry: Entry): Promise<boolean> {
    const options = { ...rescue, ...placeOf(entry), heartbeatSeconds: leaseSeconds };
    return (await use(() => boss.send(queueName, entry.data, options))) !== null;
  }

  return {
    addIfAbsent,
    async addOrMerge(entry) {
      if (await addIfAbsent(entry)) return;
      // If the one that waited has started meanwhile, it started after the event, and so sees it.
      const { singletonKey, priority, startAfter } = placeOf(entry);
      await query(
        `UPDATE ${table} SET data = $3, priority = greatest(priority, $4), start_after = least(start_after, now() + $5::interval)
         WHERE name = $1 AND singleton_key = $2 AND state = 'created'`,
        [queueName, singletonKey, JSON.stringify(entry.data), priority, startAfter],
      );
    },
    take: async () => (await use(() => boss.fetch<object>(queueName, { includeMetadata: true })))[0],
    renew: async (job) => (await use(() => boss.touch(queueName, job))).affected > 0,
    async remove(job) {
      await use(() => boss.deleteJob(queueName, job));
    },
    async drop(installation, id) {
      await query(`DELETE FROM ${table} WHERE name = $1 AND state < 'active' AND data @> $2`, [
        queueName,
        JSON.stringify({ job: { installation, id } }),
      ]);
    },
    async counts() {
      const [counts] = await query<{ waiting: number; running: number }>(
        `SELECT count(*) FILTER (WHERE state < 'active')::int AS waiting, count(*) FILTER (WHERE state = 'active')::int AS running
         FROM ${table} WHERE name = $1`,
        [queueName],
      );
      return counts ?? { waiting: 0, running: 0 };
    },
  };
}
