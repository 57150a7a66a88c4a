import type { Finding } from '../../../../transforms/kit/migration.js';
import { counted } from '../../../report/plain-text.js';
import type { InstalledProject, Side } from '../../check.js';
import { type Outcome, skipped } from '../../outcome.js';
import { WIRE_RULE } from './index.js';
import { type Difference, lostFacts } from './lost-facts.js';
import type { ProbeResult } from './observe.js';
import { keyOf, placeholdersClause, type Trial } from './placeholders/search.js';
import { crashSite, type Place, placeOf, quoted, stderrClause } from './places.js';
import { newlyRequiredInputs } from './required-inputs.js';

import type { Subject } from './subject.js';

/** Holds what the old code answered against the migrated code, started in the same way. */
export async function compareEntry(
  context: InstalledProject,
  { server, answers, askIn }: Subject,
  { start: entry, result: before }: Trial,
): Promise<Outcome> {
  const askOn = (side: Side): Promise<ProbeResult> => context.withInstalled(side, (root) => askIn(root, side)(entry));
  const given = placeholdersClause(entry);
  const name = quoted([entry.file, ...entry.args].join(' '));
  const blocker = (message: string, place: Place = { file: entry.file, line: 1 }): Finding => ({
    rule: `${server.migrationId}/${WIRE_RULE.id}`,
    severity: 'blocker',
    ...place,
    message,
  });

  if (!('observation' in before)) {
    const cure = 'if it needs a key or an argument, set `verify.env` or `verify.command`';
    return skipped(`${name} ${before.ending} before the migration${given}${stderrClause(before.errors)}; ${cure}`);
  }
  const after = answers.get(keyOf(entry)) ?? (await askOn('after'));
  if (!('observation' in after)) {
    const detail = `${name} answered before the migration${given}, and now it ${after.ending}${stderrClause(after.errors)}`;
    return { status: 'failed', detail, findings: [blocker(`${detail}.`, crashSite(context.after, after.errors))] };
  }

  let losses = lostFacts(before.observation, after.observation);
  // What differs between two runs of the old code, such as a time in a description, is not our doing.
  const again = losses.length > 0 && (await askOn('before'));
  if (again && 'observation' in again) losses = lostFacts(before.observation, after.observation, again.observation);

  const placed = ({ subject, message }: Difference): Finding =>
    blocker(message, placeOf(context, server.member, subject));
  const required = newlyRequiredInputs(before.observation, after.observation);
  const findings = [
    ...[...losses, ...required.filter(({ certain }) => certain)].map(placed),
    ...after.observation.faults.map((fault) => blocker(fault)),
  ];
  const doubts = required
    .filter(({ certain }) => !certain)
    .map((input): Finding => ({ ...placed(input), severity: 'check' }));
  const [first] = findings;
  if (first) {
    const detail = `${name} has ${counted(findings.length, 'difference')}${given}. ${first.message.replace(/\.$/, '')}`;
    return { status: 'failed', detail, findings: [...findings, ...doubts] };
  }
  const partial = Boolean(before.observation.errors?.length);
  return {
    status: 'passed',
    detail: `${name} answers as before (${after.observation.summary})${given}`,
    partial,
    findings: doubts,
  };
}
