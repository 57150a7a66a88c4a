import { hasStatus } from '../../github/errors.js';
import { addAssignees, addLabels, type Issue } from '../../github/issues.js';
import { oncePullIsKnown, type Pull, requestReviewers } from '../../github/pulls.js';
import type { Task } from './task.js';
import { warnIfRefused } from './warn-if-refused.js';

type Send = (names: readonly string[]) => Promise<void>;

export const hasAssignments = ({ config }: Task): boolean => config.labels.length + config.assignees.length > 0;

/** For a pull request and an issue alike. */
export async function addLabelsAndAssignees(task: Task, item: Issue): Promise<void> {
  const { repository, config, log } = task;
  await sendAccepted(task, item, 'add labels', config.labels, (labels) => addLabels(repository, item.number, labels));
  const logins = config.assignees.map((name) => name.replace(/^@/, ''));
  await sendAccepted(task, item, 'assign', logins, async (names) => {
    const passedOver = await addAssignees(repository, item.number, names);
    if (passedOver.length > 0)
      log.warn({ reason: 'They have no access.' }, `Could not assign (${passedOver.join(', ')})`);
  });
}

export function requestConfiguredReviewers(task: Task, pull: Pull): Promise<void> {
  const reviewers = task.config.reviewers.filter((name) => name.replace(/^@/, '') !== pull.author);
  const send: Send = (names) => requestReviewers(task.repository, pull.number, names);
  return sendAccepted(task, pull, 'request reviewers', reviewers, send);
}

/** One name that GitHub refuses fails the whole request, so the names are then sent one by one. */
async function sendAccepted(
  task: Task,
  pull: Issue,
  what: string,
  names: readonly string[],
  send: Send,
): Promise<void> {
  if (names.length === 0) return;
  const together = oncePullIsKnown(pull, () => send(names)).catch(async (error: unknown) => {
    if (names.length === 1 || !hasStatus(error, 403, 422)) throw error;
    for (const name of names) await sendAccepted(task, pull, what, [name], send);
  });
  await warnIfRefused(task, `${what} (${names.join(', ')})`, together);
}
