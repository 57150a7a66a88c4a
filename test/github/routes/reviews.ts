import { authorizeEdit } from '../auth.js';
import type { ChangedFile } from '../git/history.js';
import { readObject } from '../git/objects.js';
import { type Call, checkLength, found, HttpError, ok, page, type Reply, route } from '../http.js';
import { authored, now, type Placement, type Review, type ReviewComment } from '../state.js';
import { filesOf, pullOf } from './pulls.js';

interface NewReview {
  commit_id?: string;
  body?: string;
  event?: 'APPROVE' | 'REQUEST_CHANGES' | 'COMMENT';
  comments?: Placement[];
}

const STATES = { APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', COMMENT: 'COMMENTED' };
const refuse = (reason: string): HttpError => new HttpError(422, 'Unprocessable Entity', { errors: [reason] });

function checkPlacement(
  files: readonly ChangedFile[],
  { path, body, line, side, start_line, start_side }: Placement,
): void {
  checkLength('body', body);
  const file = files.find(({ filename }) => filename === path);
  if (!file) throw refuse('Path could not be resolved');

  const hunks = [...(file.patch ?? '').matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)];
  const hunkOf = (number = 0, on = 'RIGHT'): number =>
    hunks.findIndex((hunk) => {
      const [start, length = 1] = on === 'LEFT' ? hunk.slice(1) : hunk.slice(3);
      return number >= Number(start) && number < Number(start) + Number(length);
    });
  if (hunkOf(line, side) < 0) throw refuse('Line could not be resolved');
  if (start_line === undefined) return;
  if (start_line >= (line ?? 0)) throw refuse('Pull request review thread start line must precede the end line.');
  if (!start_side || hunkOf(start_line, start_side) !== hunkOf(line, side)) {
    throw refuse('Pull request review thread start line must be part of the same hunk as the line.');
  }
}

function createReview(call: Call<NewReview>): Reply {
  const { state, repo, caller } = call;
  const issue = pullOf(call);
  const { commit_id = issue.pull.head.sha, body = '', event, comments = [] } = call.body;
  if (!readObject(repo.dir, 'commit', commit_id)) throw refuse('The commitOID is not part of the pull request');
  if (event && event !== 'APPROVE' && !body.trim()) throw refuse('Body is required for this event');
  if (event && event !== 'COMMENT' && issue.user === caller.account)
    throw refuse('Can not judge your own pull request');
  checkLength('body', body);
  const files = filesOf(repo, issue, commit_id);
  for (const comment of comments) checkPlacement(files, comment);

  const review = { ...authored(state, caller.account), body, commit_id, state: event ? STATES[event] : 'PENDING' };
  const origin = { pull_request_review_id: review.id, original_commit_id: commit_id };
  issue.pull.reviews.push(review);
  issue.pull.comments.push(
    ...comments.map((comment) => ({ side: 'RIGHT', ...comment, ...origin, ...authored(state, caller.account) })),
  );
  issue.updated_at = now();
  return ok(reviewView(review));
}

function reviewView({ created_at, updated_at: _updated, ...review }: Review): object {
  return { ...review, submitted_at: review.state === 'PENDING' ? undefined : created_at };
}

/** Comments are not followed through later pushes: `line` is always that of the commit reviewed. */
function commentView(comment: ReviewComment): object {
  return { ...comment, commit_id: comment.original_commit_id, original_line: comment.line };
}

/** A pending review is seen by its author alone. */
function visibleReviews(call: Call<unknown>): Review[] {
  return pullOf(call).pull.reviews.filter(({ state, user }) => state !== 'PENDING' || user === call.caller.account);
}

export const reviewRoutes = [
  route('POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews', 'pull_requests:write', createReview),
  route('GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews', 'pull_requests:read', (call) =>
    page(call, visibleReviews(call), reviewView),
  ),
  route('GET /repos/{owner}/{repo}/pulls/{pull_number}/comments', 'pull_requests:read', (call) => {
    const submitted = visibleReviews(call)
      .filter(({ state }) => state !== 'PENDING')
      .map(({ id }) => id);
    return page(
      call,
      pullOf(call).pull.comments.filter((comment) => submitted.includes(comment.pull_request_review_id)),
      commentView,
    );
  }),
  route('GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}/comments', 'pull_requests:read', (call) => {
    const { id } = found(visibleReviews(call).find(({ id }) => id === Number(call.param('review_id'))));
    return page(
      call,
      pullOf(call).pull.comments.filter((comment) => comment.pull_request_review_id === id),
      commentView,
    );
  }),
  route<{ body: string }>('PATCH /repos/{owner}/{repo}/pulls/comments/{comment_id}', 'pull_requests:write', (call) => {
    const comments = call.repo.issues.flatMap(({ pull }) => pull?.comments ?? []);
    const comment = found(comments.find(({ id }) => id === Number(call.param('comment_id'))));
    authorizeEdit(call.caller, call.repo, comment.user);
    checkLength('body', call.body.body);
    return ok(commentView(Object.assign(comment, { body: call.body.body, updated_at: now() })));
  }),
];
