import { createComment, listOwnComments } from '../../github/comments.js';
import type { Pull } from '../../github/pulls.js';
import { editPull } from '../body/edit.js';
import { addConfiguredLabels, requestConfiguredReviewers } from './assign.js';
import { withFooter } from './body.js';
import { type Marker, readMarker } from './marker.js';
import type { Task } from './task.js';

/** The small things of an open pull request: labels, reviewers, the notice of a freeze, the footer. */
export async function updatePullDetails(task: Task, pull: Pull, frozen: boolean): Promise<Pull> {
  const markerIn = (body: string): Marker => readMarker(body) ?? { kind: 'pull', migration: task.migration.id };
  const marker = markerIn(pull.body);
  if (marker.unassigned) {
    await addConfiguredLabels(task, pull);
    await requestConfiguredReviewers(task, pull);
  }
  if (frozen && !marker.frozen) await announceFreeze(task, pull, marker.head);

  return editPull(task, pull, ({ own }) => {
    const updated = { ...markerIn(own), frozen: frozen || undefined, unassigned: undefined, closed: undefined };
    return { body: withFooter(task, own, updated) };
  });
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
