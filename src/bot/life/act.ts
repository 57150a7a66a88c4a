import { createIssue, type Issue, updateIssue } from '../../github/issues.js';
import type { Pull } from '../../github/pulls.js';
import { isSameBody, type Marker, readMarker } from '../marker.js';
import type { MigrationOutcome } from '../outcome.js';
import { bodyOf, markerOf } from './body.js';
import { closeIssue, closePull } from './close.js';
import type { Decision } from './decide.js';
import type { Observation } from './observe.js';
import { publish } from './publish.js';
import type { Task } from './task.js';
import { keepUp } from './upkeep.js';
import type { WorkedOut } from './work-out.js';

export interface Acted {
  readonly outcome: MigrationOutcome;
  /** Ours, if it is open now. */
  readonly pull?: Pull;
}

const frozenDetail = 'A person has taken over the branch, so it is no longer updated.';

/** Carries out a decision. Outside `write` mode it only says what that would come to. */
export async function act(task: Task, seen: Observation, decision: Decision, worked?: WorkedOut): Promise<Acted> {
  const { id } = task.migration;
  const writes = task.mode === 'write';
  const open = seen.pull?.state === 'open' ? seen.pull : undefined;

  if (decision.action === 'leave') {
    const { state, detail } = decision;
    const issueTells = state === 'blocked' || (state === 'refused' && seen.pull?.state !== 'closed');
    const item = issueTells ? seen.issue : state === 'refused' || state === 'merged' ? seen.pull : open;
    const blockers = state === 'blocked' ? item?.marker?.blockers : undefined;
    return { outcome: { id, state, detail, number: item?.number, url: item?.url, blockers } };
  }

  if (decision.action === 'close') {
    if (writes) {
      await closePull(task, seen, decision.reason);
      await closeIssue(task, seen, decision.reason);
    }
    const state = decision.reason === 'ignored' ? 'refused' : seen.pull?.state === 'merged' ? 'merged' : 'current';
    const item = open ?? seen.issue ?? seen.pull;
    return { outcome: { id, state, action: 'close', number: item?.number, url: item?.url } };
  }

  if (open && (decision.action === 'keep' || decision.action === 'freeze')) {
    const frozen = decision.action === 'freeze';
    const pull = writes ? await keepUp(task, open, frozen) : open;
    if (writes) await closeIssue(task, seen, 'obsolete');
    const action = frozen && !open.marker?.frozen ? 'freeze' : undefined;
    return { outcome: { ...describe(id, pull), action, detail: frozen ? frozenDetail : undefined }, pull };
  }

  if (!worked) {
    const item = open ?? (seen.issue?.state === 'open' ? seen.issue : undefined);
    return { outcome: item ? describe(id, item) : { id, state: 'waiting' } };
  }

  const action = decision.action === 'blocked' ? 'blocked' : open ? 'refresh' : 'open';
  if (!writes) {
    const outcome = describe(id, open, markerOf(task, 'pull', worked));
    return { outcome: { ...outcome, action, report: worked.report } };
  }
  if (action === 'blocked') return { outcome: await reportBlocked(task, seen, worked) };
  const pull = await keepUp(task, await publish(task, seen, worked), false);
  await closeIssue(task, seen, 'obsolete');
  return { outcome: { ...describe(id, pull), action }, pull };
}

async function reportBlocked(task: Task, seen: Observation, worked: WorkedOut): Promise<MigrationOutcome> {
  const { repository, migration } = task;
  const marker = markerOf(task, 'blocked', worked);
  const body = bodyOf(task, worked.report, marker, { previous: seen.issue?.body });
  let issue: Issue | undefined = seen.issue;
  if (repository.hasIssues) {
    if (!issue) issue = await createIssue(repository, `Cannot migrate ${migration.title} automatically`, body);
    else if (issue.state !== 'open' || !isSameBody(issue.body, body)) {
      issue = await updateIssue(repository, issue.number, { body, state: 'open' });
    }
  }
  await closePull(task, seen, 'obsolete');
  if (repository.hasIssues) return { ...describe(migration.id, issue, marker), action: 'blocked' };
  return { ...describe(migration.id, undefined, marker), detail: issuesOffDetail };
}

export const issuesOffDetail = 'Issues are switched off. `sdkshift migrate --dry-run` lists the blockers.';

function describe(
  id: string,
  item?: Pull | Issue,
  marker: Marker | undefined = readMarker(item?.body ?? ''),
): MigrationOutcome {
  return { id, state: marker?.verdict ?? 'review', number: item?.number, url: item?.url, blockers: marker?.blockers };
}
