import { createComment, listOwnComments } from '../../github/comments.js';
import { GitHubError, isTransient } from '../../github/errors.js';
import { addLabels, isSameBody } from '../../github/issues.js';
import { type Pull, requestReviewers, updatePull } from '../../github/pulls.js';
import { withFooter } from './body.js';
import { readMarker } from './marker.js';
import type { Task } from './task.js';

/** The small things of an open pull request: labels, reviewers, the notice of a freeze, the footer. */
export async function updatePullDetails(task: Task, pull: Pull, frozen: boolean): Promise<Pull> {
  const { repository, config, migration } = task;
  const marker = readMarker(pull.body) ?? { kind: 'pull', migration: migration.id };

  if (marker.unassigned) {
    const { labels } = config;
    // GitHub refuses the whole request when it names the author.
    const reviewers = config.reviewers.filter((name) => name.replace(/^@/, '') !== pull.author);
    if (labels.length > 0) await warnIfRefused(task, 'add labels', addLabels(repository, pull.number, labels));
    if (reviewers.length > 0) {
      await warnIfRefused(task, 'request reviewers', requestReviewers(repository, pull.number, reviewers));
    }
  }
  if (frozen && !marker.frozen) await announceFreeze(task, pull, marker.head);

  const updated = { ...marker, frozen: frozen || undefined, unassigned: undefined, closed: undefined };
  const body = withFooter(task, pull.body, updated);
  return isSameBody(body, pull.body) ? pull : updatePull(repository, pull.number, { body });
}

/** For what is nice to have: a refusal is logged, and the pull request goes ahead. */
export async function warnIfRefused({ log }: Task, what: string, request: Promise<void>): Promise<void> {
  try {
    await request;
  } catch (error) {
    const refused = error instanceof GitHubError || (error instanceof Error && error.name === 'GraphqlResponseError');
    if (!refused || isTransient(error)) throw error;
    log.warn({ reason: error.message }, `Could not ${what}`);
  }
}

async function announceFreeze({ repository }: Task, pull: Pull, ourHead = 'unknown'): Promise<void> {
  const tag = `<!-- sdkshift:frozen:v1 ${ourHead} -->`;
  if ((await listOwnComments(repository, pull.number)).some((body) => body.includes(tag))) return;
  const cause =
    pull.baseBranch === repository.defaultBranch
      ? 'This branch has commits that are not from sdkshift'
      : 'This pull request no longer targets the default branch';
  const advice = 'To start again from the default branch and drop those changes, comment `/sdkshift recreate`.';
  const body = `${cause}, so sdkshift will not update it any more. ${advice}\n\n${tag}`;
  await createComment(repository, pull.number, body);
}
