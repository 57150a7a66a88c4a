import { BranchMoved } from './errors.js';
import { isOwnAuthor } from './issues.js';
import { getPull, type Pull } from './pulls.js';
import type { Repository } from './repositories.js';
import { pageSize } from './response-cache.js';

export interface PullFile {
  readonly path: string;
  /** The blob at the head. */
  readonly sha: string | null;
  readonly status: string;
  /** How many lines changed. */
  readonly changes: number;
  /** GitHub gives none for a binary file, a very large change or a bare rename. */
  readonly patch?: string;
}

export interface LineComment {
  readonly path: string;
  /** The first of several lines. */
  readonly startLine?: number;
  readonly line: number;
  readonly body: string;
}

export interface NewReview {
  readonly body: string;
  readonly comments: readonly LineComment[];
}

export interface PostedReview {
  readonly sha: string | null;
  readonly body: string;
}

/** GitHub lists no more files of a pull request than this. */
export const maxPullFiles = 3000;

export function listPullFiles({ access, rest, params }: Repository, { number }: Pull): Promise<PullFile[]> {
  const query = { ...params, pull_number: number, per_page: pageSize };
  return access.octokit.paginate(rest.pulls.listFiles, query, ({ data }) =>
    data.map(({ filename: path, sha, status, changes, patch }) => ({ path, sha, status, changes, patch })),
  );
}

export async function listOwnReviews({ access, rest, params }: Repository, { number }: Pull): Promise<PostedReview[]> {
  const login = await access.login();
  const query = { ...params, pull_number: number, per_page: pageSize };
  return access.octokit.paginate(rest.pulls.listReviews, query, ({ data }) =>
    data.filter(({ user }) => isOwnAuthor(login, user)).map(({ commit_id, body }) => ({ sha: commit_id, body })),
  );
}

/** The pull request as it is now. Throws when what was worked out for `pull` no longer holds. */
export async function confirmHead(repository: Repository, pull: Pull): Promise<Pull> {
  const current = await getPull(repository, pull.number);
  if (current.headSha === pull.headSha && current.state === 'open') return current;
  throw new BranchMoved(`Pull request ${pull.number} changed while it was reviewed. Run again.`);
}

/** A review that neither approves nor blocks. */
export async function createReview(repository: Repository, pull: Pull, { body, comments }: NewReview): Promise<void> {
  await repository.rest.pulls.createReview({
    ...repository.params,
    pull_number: pull.number,
    commit_id: pull.headSha,
    event: 'COMMENT',
    body,
    comments: comments.map(({ startLine, ...comment }) => ({
      ...comment,
      side: 'RIGHT',
      ...(startLine !== undefined && startLine < comment.line && { start_line: startLine, start_side: 'RIGHT' }),
    })),
    request: { precondition: () => confirmHead(repository, pull) },
  });
}
