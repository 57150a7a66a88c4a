import type { LastOutcomes } from '../last-outcomes.js';
import type { Database } from './database.js';

/** An outcome is stored as `run --json` prints it, a form that only ever gains fields. */
export function postgresOutcomes({ query }: Database): LastOutcomes {
  return {
    async replace(id, outcome) {
      const changed = outcome
        ? await query(
            `INSERT INTO sdkshift.outcomes AS old VALUES ($1, $2, $3)
             ON CONFLICT (repository_id) DO UPDATE SET failed = $2, outcome = $3 WHERE old.outcome <> $3 RETURNING 1`,
            [id, outcome.state === 'failed', JSON.stringify(outcome)],
          )
        : await query('DELETE FROM sdkshift.outcomes WHERE repository_id = $1 RETURNING 1', [id]);
      return changed.length > 0;
    },
    async failures() {
      const rows = await query<{ id: string; outcome: string }>(
        'SELECT repository_id AS id, outcome FROM sdkshift.outcomes WHERE failed',
      );
      return new Map(rows.map(({ id, outcome }) => [Number(id), JSON.parse(outcome)]));
    },
  };
}
