import type { Finding } from '../../../transforms/kit/migration.js';
import type { CheckContext } from '../check.js';
import type { Outcome } from '../outcome.js';
import type { Silence } from './observe.js';
import { placeholdersClause } from './placeholders/search.js';
import { crashSite, nameOf, type Place, stderrClause } from './places.js';
import type { StartedServer } from './started.js';

/** Without a place, it stands at the top of the server's entry. */
export function blockerOf({ server, start }: StartedServer, rule: string, message: string, place?: Place): Finding {
  return { rule: `${server.migrationId}/${rule}`, severity: 'blocker', file: start.file, line: 1, ...place, message };
}

export function noLongerAnswers(
  context: CheckContext,
  started: StartedServer,
  rule: string,
  { ending, errors }: Silence,
): Outcome {
  const { start } = started;
  const detail = `${nameOf(start)} answered before the migration${placeholdersClause(start)}, and now it ${ending}${stderrClause(errors)}`;
  return {
    status: 'failed',
    detail,
    findings: [blockerOf(started, rule, `${detail}.`, crashSite(context.after, errors))],
  };
}
