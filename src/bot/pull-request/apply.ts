import type { Issue } from '../../github/issues.js';
import type { Pull } from '../../github/pulls.js';
import { ensureIssue } from '../body/edit.js';
import type { MigrationOutcome, State } from '../outcome.js';
import { bodyOf, markerOf } from './body.js';
import { closeIssue, closePull } from './close.js';
import { type Decision, stateWhenDone } from './decide.js';
import { isUnassigned, updateIssueDetails, updatePullDetails } from './details.js';
import { type Marker, readMarker } from './marker.js';
import { publishPull } from './publish.js';
import type { MigrationRun } from './run-migration.js';
import type { MigrationState } from './state.js';
import type { Task } from './task.js';
import { issueTitleOf } from './title.js';

export interface Applied {
  readonly outcome: MigrationOutcome;
  /** Ours, if it is open now, with the head that we know its branch to have. */
  readonly pull?: Pull;
}

const frozenDetail = 'A person has taken over the branch, so it is updated only on request.';

/** Carries out a decision. Outside `write` mode it only says what that would come to. */
export async function applyDecision(
  task: Task,
  seen: MigrationState,
  decision: Decision,
  run?: MigrationRun,
): Promise<Applied> {
  const { id } = task.migration;
  const writes = task.mode === 'write';
  const open = seen.pull?.state === 'open' ? seen.pull : undefined;

  if (decision.action === 'leave') {
    const { state, detail } = decision;
    const item = itemThatExplains(state, seen);
    if (writes && state === 'blocked' && item?.state === 'open') await updateIssueDetails(task, item);
    const blockers = state === 'blocked' ? item?.marker?.blockers : undefined;
    return { outcome: { id, state, detail, number: item?.number, url: item?.url, blockers } };
  }

  if (decision.action === 'close') {
    if (writes) {
      await closePull(task, seen, decision.reason, decision.until);
      await closeIssue(task, seen, decision.reason, decision.until);
    }
    const state = decision.reason === 'ignored' ? 'refused' : stateWhenDone(seen);
    const item = open ?? seen.issue ?? seen.pull;
    return { outcome: { id, state, action: 'close', number: item?.number, url: item?.url } };
  }

  if (open && (decision.action === 'keep' || decision.action === 'freeze')) {
    const frozen = decision.action === 'freeze';
    const updated = writes ? await updatePullDetails(task, open, frozen) : open;
    const pull = { ...updated, headSha: seen.branch?.head ?? updated.headSha };
    if (writes) await closeIssue(task, seen, 'obsolete');
    const action = frozen && !open.marker?.frozen ? 'freeze' : undefined;
    return { outcome: { ...outcomeFromMarker(id, pull), action, detail: frozen ? frozenDetail : undefined }, pull };
  }

  if (!run) {
    const item = open ?? (seen.issue?.state === 'open' ? seen.issue : undefined);
    return { outcome: item ? outcomeFromMarker(id, item) : { id, state: 'waiting' } };
  }

  const pullAction = open ? 'refresh' : 'open';
  const action = decision.action === 'blocked' ? 'blocked' : pullAction;
  if (!writes) {
    const outcome = outcomeFromMarker(id, open, markerOf(task, 'pull', run));
    return { outcome: { ...outcome, action, report: run.report } };
  }
  if (action === 'blocked') return { outcome: await ensureBlockedIssue(task, seen, run) };
  const pull = await publishPull(task, seen, run);
  await closeIssue(task, seen, 'obsolete');
  return { outcome: { ...outcomeFromMarker(id, pull), action }, pull };
}

function itemThatExplains(state: State, { pull, issue }: MigrationState): MigrationState['pull' | 'issue'] {
  if (state === 'blocked' || (state === 'refused' && pull?.state !== 'closed')) return issue;
  return state === 'refused' || state === 'merged' || pull?.state === 'open' ? pull : undefined;
}

async function ensureBlockedIssue(task: Task, seen: MigrationState, run: MigrationRun): Promise<MigrationOutcome> {
  const { repository, migration } = task;
  const marker = { ...markerOf(task, 'blocked', run), unassigned: isUnassigned(task, seen.issue) };
  const describe = (previous: string, room: number): string =>
    bodyOf(task, run.report, marker, { previous, room, branch: repository.defaultBranch });
  const issue = repository.hasIssues
    ? await ensureIssue(task, seen.issue, { title: issueTitleOf(task), state: 'open' }, describe)
    : undefined;
  if (issue) await updateIssueDetails(task, issue);
  await closePull(task, seen, 'obsolete');
  const outcome = outcomeFromMarker(migration.id, issue, marker);
  return issue ? { ...outcome, action: 'blocked' } : { ...outcome, detail: issuesOffDetail };
}

export const issuesOffDetail = 'Issues are switched off. `sdkshift migrate --dry-run` lists the blockers.';

export function outcomeFromMarker(
  id: string,
  item?: Issue,
  marker: Marker | undefined = readMarker(item?.body ?? ''),
): MigrationOutcome {
  const { verdict: state = 'review', blockers, draft, owners } = marker ?? {};
  return { id, state, number: item?.number, url: item?.url, blockers, owners: draft ? owners : undefined };
}
