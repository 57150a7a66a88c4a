import { createComment, listComments } from '../../github/comments.js';
import { GitHubError, isTransient } from '../../github/errors.js';
import { addLabels } from '../../github/issues.js';
import { type Pull, requestReviewers, updatePull } from '../../github/pulls.js';
import { isSameBody, readMarker } from '../marker.js';
import { withFooter } from './body.js';
import type { Task } from './task.js';

/** The small things of an open pull request: labels, reviewers, the notice of a freeze, the footer. */
export async function keepUp(task: Task, pull: Pull, frozen: boolean): Promise<Pull> {
  const { repository, config, migration } = task;
  const marker = readMarker(pull.body) ?? { kind: 'pull', migration: migration.id };

  if (marker.unassigned) {
    const { labels } = config;
    // GitHub refuses the whole request when it names the author.
    const reviewers = config.reviewers.filter((name) => name.replace(/^@/, '') !== pull.author);
    if (labels.length > 0) await optionally(task, 'add labels', addLabels(repository, pull.number, labels));
    if (reviewers.length > 0) {
      await optionally(task, 'request reviewers', requestReviewers(repository, pull.number, reviewers));
    }
  }
  if (frozen && !marker.frozen) await announceFreeze(task, pull, marker.head);

  const settled = { ...marker, frozen: frozen || undefined, unassigned: undefined, closed: undefined };
  const body = withFooter(task, pull.body, settled);
  return isSameBody(body, pull.body) ? pull : updatePull(repository, pull.number, { body });
}

/** For what is nice to have: a refusal is logged, and the pull request goes ahead. */
export async function optionally({ log }: Task, what: string, request: Promise<void>): Promise<void> {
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
  const comments = await listComments(repository, pull.number);
  if (comments.some(({ ours, body }) => ours && body.includes(tag))) return;
  const cause =
    pull.baseBranch === repository.defaultBranch
      ? 'This branch has commits that are not from sdkshift'
      : 'This pull request no longer targets the default branch';
  const advice = 'To start again from the default branch and drop those changes, comment `/sdkshift recreate`.';
  await createComment(
    repository,
    pull.number,
    `${cause}, so sdkshift will not update it any more. ${advice}\n\n${tag}`,
  );
}
