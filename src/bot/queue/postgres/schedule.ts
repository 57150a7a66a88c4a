import { Cron } from 'croner';
import type { Database } from './database.js';

/** Every worker keeps the time, and the first to claim a tick fires it. In an outage all do, as none can tell. */
export function scheduleOnce({ query }: Database, name: string, pattern: string, fire: () => Promise<void>): Cron {
  const cron = new Cron(pattern, { timezone: 'UTC' }, async () => {
    // The time that the tick was due at is the same for all workers, however late each one wakes.
    const tick = due;
    due = cron.nextRun();
    const claim = query(
      `INSERT INTO sdkshift.clocks AS old VALUES ($1, $2)
       ON CONFLICT (name) DO UPDATE SET at = $2 WHERE old.at < $2 RETURNING 1`,
      [`schedule:${name}`, tick],
    );
    const isOurs = await claim.then(
      (rows) => rows.length > 0,
      () => true,
    );
    if (isOurs) await fire();
  });
  let due = cron.nextRun();
  return cron;
}
