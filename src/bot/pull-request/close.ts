import { moveBranch } from '../../github/branches.js';
import { editIssue, editPull } from '../body/edit.js';
import { withFooter } from './body.js';
import { readMarker } from './marker.js';
import type { MigrationState } from './state.js';
import type { Task } from './task.js';
import { withObsoleteMark } from './title.js';
import { warnIfRefused } from './warn-if-refused.js';

type Reason = 'obsolete' | 'ignored';

/** The mark and the close are one request, so that our close can never read as a person's refusal. */
export async function closePull(
  task: Task,
  { pull, branch, branchName }: MigrationState,
  reason: Reason,
  snoozed?: string,
): Promise<void> {
  const { repository, migration } = task;
  const becomesRefusal =
    reason === 'ignored' &&
    pull?.state === 'closed' &&
    (pull.marker?.closed === 'obsolete' || pull.marker?.snoozed !== snoozed);
  if (!pull || (pull.state !== 'open' && !becomesRefusal)) return;

  const closed = await editPull(task, pull, ({ item, own }) => {
    // A person has closed or merged it since we looked.
    if (item.state !== pull.state) return {};
    const marker = { kind: 'pull' as const, migration: migration.id, ...readMarker(own), closed: reason, snoozed };
    const title = reason === 'obsolete' ? withObsoleteMark(item.title) : item.title;
    return { title, body: withFooter(task, own, marker), state: 'closed' };
  });
  if (readMarker(closed.body)?.closed === 'obsolete' && branch?.ourCommit) {
    await warnIfRefused(task, 'delete the branch', moveBranch(repository, branchName, { from: branch.head }));
  }
}

export async function closeIssue(
  task: Task,
  { issue }: MigrationState,
  reason: Reason,
  snoozed?: string,
): Promise<void> {
  const changesRefusal =
    (issue?.marker.closed === 'ignored') !== (reason === 'ignored') || issue?.marker.snoozed !== snoozed;
  if (!issue || (issue.state !== 'open' && !changesRefusal)) return;
  const marker = { ...issue.marker, closed: reason, snoozed };
  await editIssue(task, issue, ({ own }) => ({ body: withFooter(task, own, marker), state: 'closed' }));
}
