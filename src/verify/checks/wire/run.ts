import type { Finding } from '../../../../transforms/kit/migration.js';
import type { Difference } from '../../../../transforms/kit/wire.js';
import { counted } from '../../../report/plain-text.js';
import type { InstalledProject } from '../../check.js';
import type { Outcome } from '../../outcome.js';
import { blockerOf, noLongerAnswers } from '../../servers/blockers.js';
import { observe } from '../../servers/observe.js';
import { placeholdersClause } from '../../servers/placeholders/search.js';
import { nameOf, placeOf } from '../../servers/places.js';
import { type StartedServer, startedServers } from '../../servers/started.js';
import { WIRE_RULE } from './index.js';
import { lostFacts } from './lost-facts.js';
import { newlyRequiredInputs } from './required-inputs.js';

export async function inProject(context: InstalledProject): Promise<Outcome[]> {
  const { started, skips } = await startedServers(context);
  const outcomes = skips.map(({ outcome }) => outcome);
  for (const server of started) outcomes.push(await compare(context, server));
  return outcomes;
}

/** Holds what the old code answered against the migrated code, started in the same way. */
async function compare(context: InstalledProject, started: StartedServer): Promise<Outcome> {
  const { server, start, sandbox, before } = started;
  if (!('observation' in started.after)) return noLongerAnswers(context, started, WIRE_RULE.id, started.after);
  const after = started.after.observation;

  let losses = lostFacts(before, after);
  // What differs between two runs of the old code, such as a time in a description, is not our doing.
  const again =
    losses.length > 0 &&
    (await started.withLaunch('before', (launch) => observe(sandbox, launch, server.probe, 'before')));
  if (again && 'observation' in again) losses = lostFacts(before, after, again.observation);

  const placed = ({ subject, message }: Difference): Finding =>
    blockerOf(started, WIRE_RULE.id, message, placeOf(context, server.member, start.file, subject));
  const required = newlyRequiredInputs(before, after);
  const changes = (await server.probe.compare?.(before, after)) ?? [];
  const findings = [
    ...[...losses, ...required.filter(({ certain }) => certain), ...changes].map(placed),
    ...after.faults.map((fault) => blockerOf(started, WIRE_RULE.id, fault)),
  ];
  const doubts = required
    .filter(({ certain }) => !certain)
    .map((input): Finding => ({ ...placed(input), severity: 'check' }));
  const [name, given] = [nameOf(start), placeholdersClause(start)];
  const [first] = findings;
  if (first) {
    const detail = `${name} has ${counted(findings.length, 'difference')}${given}. ${first.message.replace(/\.$/, '')}`;
    return { status: 'failed', detail, findings: [...findings, ...doubts] };
  }
  const partial = Boolean(before.errors?.length);
  return {
    status: 'passed',
    detail: `${name} answers as before (${after.summary})${given}`,
    partial,
    findings: doubts,
  };
}
