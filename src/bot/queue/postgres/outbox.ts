import PQueue from 'p-queue';
import type { Entry, JobTable } from './job-table.js';

/** Keeps new jobs while the database is away: GitHub does not send a webhook again. */
export interface Outbox {
  add(entry: Entry): Promise<void>;
  /** Stores all that is kept, or throws. */
  flush(): Promise<void>;
  size(): number;
}

export function createOutbox(table: JobTable): Outbox {
  const kept = new Map<string, Entry>();
  const flushes = new PQueue({ concurrency: 1 });

  function keep(entry: Entry): void {
    const other = kept.get(entry.key) ?? entry;
    const delayMs = Math.min(entry.delayMs, other.delayMs);
    kept.set(entry.key, { ...entry, delayMs, background: entry.background && other.background });
  }

  return {
    async add(entry) {
      // In an outage, a webhook with many repositories must not wait for a time-out on each.
      if (kept.size > 0) keep(entry);
      else await table.addOrMerge(entry).catch(() => keep(entry));
    },
    flush: () =>
      flushes.add(async () => {
        for (const entry of kept.values()) {
          await table.addOrMerge(entry);
          if (kept.get(entry.key) === entry) kept.delete(entry.key);
        }
      }),
    size: () => kept.size,
  };
}
