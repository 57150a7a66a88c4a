import type { RestEndpointMethodTypes } from '@octokit/rest';
import { ignoreStatus } from './errors.js';
import type { Repository } from './repositories.js';
import { pageSize } from './response-cache.js';

/** An issue, or a pull request as the list of issues shows it. */
export interface Issue {
  readonly number: number;
  readonly url: string;
  readonly state: 'open' | 'closed' | 'merged';
  readonly title: string;
  readonly body: string;
}

type RawIssue = RestEndpointMethodTypes['issues']['get']['response']['data'];
type Raw = Pick<RawIssue, 'number' | 'html_url' | 'state' | 'title' | 'body' | 'pull_request'>;

/** Anyone can copy a marker into a body, so only the author tells what is ours. */
export function isOwnAuthor(login: string | undefined, user: { login: string; type: string } | null): boolean {
  return login ? user?.login === login : user?.type === 'Bot';
}

/** The issues and pull requests that we opened, newest first. */
export async function listOwnIssues({ access, rest, params }: Repository): Promise<Issue[]> {
  const creator = await access.login();
  const query = { ...params, creator, state: 'all' as const, per_page: pageSize };
  const listing = access.octokit.paginate(rest.issues.listForRepo, query, ({ data }) =>
    data.filter(({ user }) => isOwnAuthor(creator, user)).map((raw) => toIssue(raw)),
  );
  return ((await ignoreStatus([410], listing)) ?? []).sort((a, b) => b.number - a.number);
}

/** GitHub's editor saves a body with CRLF, even for a tick. */
export function isSameBody(a: string, b: string): boolean {
  const clean = (body: string): string => body.replaceAll('\r\n', '\n').trim();
  return clean(a) === clean(b);
}

/** Opens the issue, or edits the `existing` one where it differs. Without a `state`, it stays open or closed. */
export async function ensureIssue(
  repository: Repository,
  existing: Issue | undefined,
  title: string,
  { body, state }: { readonly body: string; readonly state?: 'open' },
): Promise<Issue> {
  if (!existing) return toIssue((await repository.rest.issues.create({ ...repository.params, title, body })).data);
  const isCurrent = isSameBody(existing.body, body) && (!state || existing.state === state);
  return isCurrent ? existing : updateIssue(repository, existing.number, { body, state });
}

export async function updateIssue(
  { rest, params }: Repository,
  number: number,
  change: { readonly body: string; readonly state?: 'open' | 'closed' },
): Promise<Issue> {
  return toIssue((await rest.issues.update({ ...params, issue_number: number, ...change })).data);
}

export async function addLabels({ rest, params }: Repository, number: number, labels: string[]): Promise<void> {
  await rest.issues.addLabels({ ...params, issue_number: number, labels });
}

export function toIssue(raw: Raw, mergedAt = raw.pull_request?.merged_at): Issue {
  const state = raw.state === 'open' ? 'open' : 'closed';
  const { number, html_url: url, title } = raw;
  return { number, url, title, state: mergedAt ? 'merged' : state, body: raw.body ?? '' };
}
