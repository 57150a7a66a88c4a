import { hasStatus } from '../../github/errors.js';
import { addLabels } from '../../github/issues.js';
import { oncePullIsKnown, type Pull, requestReviewers } from '../../github/pulls.js';
import type { Task } from './task.js';
import { warnIfRefused } from './warn-if-refused.js';

type Send = (names: readonly string[]) => Promise<void>;

export function addConfiguredLabels(task: Task, pull: Pull): Promise<void> {
  const send: Send = (labels) => addLabels(task.repository, pull.number, labels);
  return sendAccepted(task, pull, 'add labels', task.config.labels, send);
}

export function requestConfiguredReviewers(task: Task, pull: Pull): Promise<void> {
  const reviewers = task.config.reviewers.filter((name) => name.replace(/^@/, '') !== pull.author);
  const send: Send = (names) => requestReviewers(task.repository, pull.number, names);
  return sendAccepted(task, pull, 'request reviewers', reviewers, send);
}

/** One name that GitHub refuses fails the whole request, so the names are then sent one by one. */
async function sendAccepted(task: Task, pull: Pull, what: string, names: readonly string[], send: Send): Promise<void> {
  if (names.length === 0) return;
  const together = oncePullIsKnown(pull, () => send(names)).catch(async (error: unknown) => {
    if (names.length === 1 || !hasStatus(error, 403, 422)) throw error;
    for (const name of names) await sendAccepted(task, pull, what, [name], send);
  });
  await warnIfRefused(task, `${what} (${names.join(', ')})`, together);
}
