import type { Pacer } from '../../../github/pacer.js';
import type { Database } from './database.js';

const later = "$2::float8 * interval '1 millisecond'";
const msLeft = 'extract(epoch FROM at - clock_timestamp())::float8 * 1000';

/** Every time is the database's, so the workers' clocks need not agree. */
export function postgresPacer({ query }: Database): Pacer {
  async function ms(sql: string, ...values: unknown[]): Promise<number> {
    const [row] = await query<{ ms: number }>(sql, values);
    return Math.max(0, Math.ceil(row?.ms ?? 0));
  }
  const moveClock = (to: string): string => `
    INSERT INTO sdkshift.clocks AS old VALUES ($1, clock_timestamp() + ${later})
    ON CONFLICT (name) DO UPDATE SET at = ${to}`;

  return {
    reserve: (lane, gapMs) =>
      ms(
        `${moveClock(`greatest(old.at, clock_timestamp()) + ${later}`)} RETURNING ${msLeft} - $2 AS ms`,
        `lane:${lane}`,
        gapMs,
      ),
    async pause(account, forMs) {
      await query(moveClock('greatest(old.at, excluded.at)'), [`pause:${account}`, forMs]);
    },
    pausedFor: (account) => ms(`SELECT ${msLeft} AS ms FROM sdkshift.clocks WHERE name = $1`, `pause:${account}`),
  };
}
