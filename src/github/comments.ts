import type { RestEndpointMethodTypes } from '@octokit/rest';
import { ignoreStatus } from './errors.js';
import { isOwnAuthor } from './issues.js';
import type { Repository } from './repositories.js';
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
export async function recentComments({ access, rest, params }: Repository, since: Date): Promise<Comment[]> {
  const login = await access.login();
  const isRecent = ({ created_at }: Raw): boolean => new Date(created_at) >= since;
  // GitHub's own `since` would make a new URL each time, and so never earn a 304.
  const query = { ...params, sort: 'created' as const, direction: 'desc' as const, per_page: pageSize };
  let pages = 0;
  const listing = access.octokit.paginate(rest.issues.listCommentsForRepo, query, ({ data }, stop) => {
    if (++pages === maxRecentPages || !data.every(isRecent)) stop();
    return data.filter(isRecent).map((raw) => toComment(raw, login));
  });
  return ((await ignoreStatus([410], listing)) ?? []).sort((a, b) => a.id - b.id);
}

/** The text of each comment of ours on one issue or pull request. */
export async function listOwnComments({ access, rest, params }: Repository, number: number): Promise<string[]> {
  const login = await access.login();
  const query = { ...params, issue_number: number, per_page: pageSize };
  return access.octokit.paginate(rest.issues.listComments, query, ({ data }) =>
    data.filter(({ user }) => isOwnAuthor(login, user)).map(({ body }) => body ?? ''),
  );
}

export async function createComment({ rest, params }: Repository, number: number, body: string): Promise<void> {
  await rest.issues.createComment({ ...params, issue_number: number, body });
}

export async function isAcknowledged({ access, rest, params }: Repository, comment: Comment): Promise<boolean> {
  const login = await access.login();
  const query = { ...params, comment_id: comment.id, content: '+1' as const, per_page: pageSize };
  const reactions = await access.octokit.paginate(rest.reactions.listForIssueComment, query);
  // On a reaction GitHub gives a bot the type User, so the name has to tell.
  return reactions.some(({ user }) => (login ? user?.login === login : user?.login.endsWith('[bot]')));
}

export async function acknowledge({ rest, params }: Repository, comment: Comment): Promise<void> {
  await ignoreStatus([404], rest.reactions.createForIssueComment({ ...params, comment_id: comment.id, content: '+1' }));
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
