import { createComment, listOwnComments } from '../../github/comments.js';
import type { Issue } from '../../github/issues.js';
import type { Pull } from '../../github/pulls.js';
import { withOpening } from '../../report/opening.js';
import { editIssue, editPull } from '../body/edit.js';
import { addLabelsAndAssignees, hasAssignments, requestConfiguredReviewers } from './assign.js';
import { withFooter } from './body.js';
import { type Marker, readMarker, withMarker } from './marker.js';
import { occasionOf } from './occasion.js';
import type { Task } from './task.js';

/** The small things of an open pull request: labels, people, the notice of a freeze, the footer. */
export async function updatePullDetails(task: Task, pull: Pull, frozen: boolean): Promise<Pull> {
  const markerIn = (body: string): Marker => readMarker(body) ?? { kind: 'pull', migration: task.migration.id };
  const marker = markerIn(pull.body);
  if (marker.unassigned) {
    await addLabelsAndAssignees(task, pull);
    await requestConfiguredReviewers(task, pull);
  }
  if (frozen && !marker.frozen) await announceFreeze(task, pull, marker.head);

  return editPull(task, pull, ({ own }) => {
    const updated = { ...markerIn(own), frozen: frozen || undefined, unassigned: undefined, closed: undefined };
    return { body: withFooter(task, own, updated) };
  });
}

/** The same for the issue of a migration that is blocked: labels, assignees, and what depends on the day. */
export async function updateIssueDetails(task: Task, issue: Issue): Promise<Issue> {
  if (readMarker(issue.body)?.unassigned) await addLabelsAndAssignees(task, issue);
  return editIssue(task, issue, ({ own }) => {
    const marker = readMarker(own);
    if (!marker) return {};
    const text = marker.refusal ? own : withOpening(own, 'blocked', occasionOf(task, marker));
    return { body: withMarker(text, { ...marker, unassigned: undefined }) };
  });
}

/** For the marker of an issue that is to be opened, or described anew. */
export function isUnassigned(task: Task, existing: Issue | undefined): true | undefined {
  return (existing?.state === 'open' ? readMarker(existing.body)?.unassigned : hasAssignments(task)) || undefined;
}

async function announceFreeze({ repository }: Task, pull: Pull, ourHead = 'unknown'): Promise<void> {
  const tag = `<!-- sdkshift:frozen:v1 ${ourHead} -->`;
  if ((await listOwnComments(repository, pull.number)).some((body) => body.includes(tag))) return;
  const cause =
    pull.baseBranch === repository.defaultBranch
      ? 'This branch has commits that are not from sdkshift'
      : 'This pull request no longer targets the default branch';
  const advice =
    'Comment `/sdkshift rebase` to bring it up to date and keep those changes, or `/sdkshift recreate` to start again without them.';
  const body = `${cause}, so sdkshift will not update it any more unasked. ${advice}\n\n${tag}`;
  await createComment(repository, pull.number, body);
}
