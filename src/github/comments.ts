import type { RestEndpointMethodTypes } from '@octokit/rest';
import { unless } from './errors.js';
import { isOwnAuthor } from './issues.js';
import { at, type Repository } from './repositories.js';
import { pageSize } from './response-cache.js';

/** A comment in the conversation of an issue or a pull request. */
export interface Comment {
  readonly id: number;
  /** The number of its issue or pull request. */
  readonly on: number;
  readonly author: string;
  readonly ours: boolean;
  readonly body: string;
  readonly createdAt: string;
}

type Raw = RestEndpointMethodTypes['issues']['getComment']['response']['data'];

const maxRecentPages = 5;

/** The repository's newest comments back to `since`, oldest first. */
export async function recentComments(repository: Repository, since: Date): Promise<Comment[]> {
  const { octokit } = repository.access;
  const login = await repository.access.login();
  const isRecent = ({ created_at }: Raw): boolean => new Date(created_at) >= since;
  // GitHub's own `since` would make a new URL each time, and so never earn a 304.
  const query = { ...at(repository), sort: 'created' as const, direction: 'desc' as const, per_page: pageSize };
  let pages = 0;
  const listing = octokit.paginate(octokit.rest.issues.listCommentsForRepo, query, ({ data }, stop) => {
    if (++pages === maxRecentPages || !data.every(isRecent)) stop();
    return data.filter(isRecent).map((raw) => toComment(raw, login));
  });
  return ((await unless([410], listing)) ?? []).sort((a, b) => a.id - b.id);
}

export async function listComments(repository: Repository, number: number): Promise<Comment[]> {
  const { octokit } = repository.access;
  const login = await repository.access.login();
  const query = { ...at(repository), issue_number: number, per_page: pageSize };
  return octokit.paginate(octokit.rest.issues.listComments, query, ({ data }) =>
    data.map((raw) => toComment(raw, login)),
  );
}

export async function createComment(repository: Repository, number: number, body: string): Promise<void> {
  await repository.access.octokit.rest.issues.createComment({ ...at(repository), issue_number: number, body });
}

export async function isAcknowledged(repository: Repository, comment: Comment): Promise<boolean> {
  const { octokit } = repository.access;
  const login = await repository.access.login();
  const query = { ...at(repository), comment_id: comment.id, content: '+1' as const, per_page: pageSize };
  const reactions = await octokit.paginate(octokit.rest.reactions.listForIssueComment, query);
  // On a reaction GitHub gives a bot the type User, so the name has to tell.
  return reactions.some(({ user }) => (login ? user?.login === login : user?.login.endsWith('[bot]')));
}

export async function acknowledge(repository: Repository, comment: Comment): Promise<void> {
  const { reactions } = repository.access.octokit.rest;
  await unless([404], reactions.createForIssueComment({ ...at(repository), comment_id: comment.id, content: '+1' }));
}

function toComment(raw: Raw, login: string | undefined): Comment {
  return {
    id: Number(raw.id),
    on: Number(raw.issue_url.split('/').at(-1)),
    author: raw.user?.login ?? 'ghost',
    ours: isOwnAuthor(login, raw.user),
    body: raw.body ?? '',
    createdAt: raw.created_at,
  };
}
