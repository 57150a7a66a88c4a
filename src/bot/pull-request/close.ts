import { moveBranch } from '../../github/commits.js';
import { updateIssue } from '../../github/issues.js';
import { updatePull } from '../../github/pulls.js';
import { withFooter } from './body.js';
import type { MigrationState } from './state.js';
import { branchOf, type Task } from './task.js';
import { withObsoleteMark } from './title.js';

type Reason = 'obsolete' | 'ignored';

/** The mark and the close are one request, so that our close can never read as a person's refusal. */
export async function closePull(task: Task, { pull, branch }: MigrationState, reason: Reason): Promise<void> {
  const { repository, migration } = task;
  const becomesRefusal = reason === 'ignored' && pull?.state === 'closed' && pull.marker?.closed === 'obsolete';
  if (!pull || (pull.state !== 'open' && !becomesRefusal)) return;

  const marker = { kind: 'pull' as const, migration: migration.id, ...pull.marker, closed: reason };
  await updatePull(repository, pull.number, {
    title: reason === 'obsolete' ? withObsoleteMark(pull.title) : pull.title,
    body: withFooter(task, pull.body, marker),
    state: 'closed',
  });
  if (reason === 'obsolete' && branch?.ours) await moveBranch(repository, branchOf(migration), { from: branch.head });
}

export async function closeIssue(task: Task, { issue }: MigrationState, reason: Reason): Promise<void> {
  const changesRefusal = (issue?.marker.closed === 'ignored') !== (reason === 'ignored');
  if (!issue || (issue.state !== 'open' && !changesRefusal)) return;
  const body = withFooter(task, issue.body, { ...issue.marker, closed: reason });
  await updateIssue(task.repository, issue.number, { body, state: 'closed' });
}
