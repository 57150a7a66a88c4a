import type { CallsProbe, Transcript } from '../../../../transforms/kit/wire.js';
import { counted } from '../../../report/plain-text.js';
import type { InstalledProject, Side } from '../../check.js';
import { notApplicable, type Outcome, skipped } from '../../outcome.js';
import { blockerOf, noLongerAnswers } from '../../servers/blockers.js';
import { type Asked, question } from '../../servers/observe.js';
import { nameOf, placeOf, stderrClause } from '../../servers/places.js';
import { type StartedServer, startedServers } from '../../servers/started.js';
import { described } from './describe.js';
import { differencesOf, runOf } from './differences.js';
import { CALLS_RULE } from './index.js';

/** A difference must hold through this many runs of each side. */
const RUNS = 3;
const MOST_FINDINGS = 10;
const RUN_MS = 2 * 60_000;
/** No server is begun after this long. */
const BUDGET_MS = 5 * 60_000;

export async function inProject(context: InstalledProject): Promise<Outcome[]> {
  const { started, skips } = await startedServers(context);
  const outcomes = skips
    .filter(({ server, outcome }) => server.probe.calls && !outcome.notApplicable)
    .map(() => skipped('a server could not be started for the wire check'));
  const deadline = performance.now() + BUDGET_MS;
  for (const server of started) {
    const probe = server.server.probe.calls;
    if (!probe) continue;
    outcomes.push(
      performance.now() < deadline ? await compare(context, server, probe) : skipped('the time for checks ran out'),
    );
  }
  return outcomes;
}

async function compare(context: InstalledProject, started: StartedServer, probe: CallsProbe): Promise<Outcome> {
  const { server, start, sandbox } = started;
  if (!('observation' in started.after)) return noLongerAnswers(context, started, CALLS_RULE.id, started.after);
  if (!sandbox.isolates) return skipped('made-up calls could change real files and services, so they need the sandbox');

  const name = nameOf(start);
  const script = await probe.plan(started.before);
  const play = (side: Side): Promise<Asked<Transcript>> =>
    started.withLaunch(
      side,
      (launch) => question(sandbox, { ...launch, timeoutMs: RUN_MS }, (program) => script(program, side)),
      probe.preload,
    );

  const old = await play('before');
  if (!('observation' in old)) return skipped(`${name} ${old.ending} before the migration${stderrClause(old.errors)}`);
  const { exchanges } = old.observation;
  if (exchanges.length === 0 && !old.observation.gap) return notApplicable(`${name} offers nothing to call`);
  const now = await play('after');
  if (!('observation' in now)) return noLongerAnswers(context, started, CALLS_RULE.id, now);

  const runs = { before: [runOf(old.observation)], after: [runOf(now.observation)] };
  let differences = differencesOf(runs.before, runs.after);
  for (let run = 1; run < RUNS && differences.length > 0; run++) {
    const again = async (side: Side): Promise<void> => {
      const result = await play(side);
      if ('observation' in result) runs[side].push(runOf(result.observation));
    };
    await Promise.all([again('before'), again('after')]);
    differences = differencesOf(runs.before, runs.after);
  }

  const all = described(differences);
  const [first] = all;
  if (first) {
    return {
      status: 'failed',
      detail: `${name} has ${counted(all.length, 'difference')}. ${first.message.replace(/\.$/, '')}`,
      findings: all
        .slice(0, MOST_FINDINGS)
        .map(({ subject, message }) =>
          blockerOf(started, CALLS_RULE.id, message, placeOf(context, server.member, start.file, subject)),
        ),
    };
  }
  const repeated = new Set(now.observation.exchanges.map(({ id }) => id));
  const missed = exchanges.filter(({ id, aspects }) => aspects.length > 0 && !repeated.has(id)).length;
  const gap = missed > 0 ? `${missed} of them could not be made again` : (old.observation.gap ?? now.observation.gap);
  const detail = `${name} takes ${counted(exchanges.length, 'call')} as before${gap ? `, but ${gap}` : ''}`;
  return { status: 'passed', detail, partial: gap !== undefined };
}
