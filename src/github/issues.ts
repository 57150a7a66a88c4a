import type { RestEndpointMethodTypes } from '@octokit/rest';
import { ignoreStatus } from './errors.js';
import { graphql } from './graphql.js';
import type { Repository } from './repositories.js';
import { pageSize } from './response-cache.js';

/** An issue, or a pull request as the list of issues shows it. */
export interface Issue {
  readonly number: number;
  readonly nodeId: string;
  readonly url: string;
  readonly state: 'open' | 'closed' | 'merged';
  readonly title: string;
  readonly body: string;
  readonly createdAt: string;
  readonly mergedAt?: string;
}

export interface IssueChange {
  readonly title?: string;
  readonly body?: string;
  readonly state?: 'open' | 'closed';
}

interface BodyEdits {
  readonly node?: { readonly userContentEdits?: { readonly nodes: readonly ({ readonly diff?: string } | null)[] } };
}

type RawIssue = RestEndpointMethodTypes['issues']['get']['response']['data'];
type Raw = Pick<
  RawIssue,
  'number' | 'node_id' | 'html_url' | 'state' | 'title' | 'body' | 'created_at' | 'pull_request'
>;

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

export async function getIssue({ rest, params }: Repository, number: number): Promise<Issue> {
  return toIssue((await rest.issues.get({ ...params, issue_number: number })).data);
}

/** When any issue or pull request last changed. A comment, a review and a push all count; CI's results do not. */
export async function lastIssueUpdate({ rest, params }: Repository): Promise<string | undefined> {
  const request = rest.issues.listForRepo({ ...params, state: 'all', sort: 'updated', per_page: 1 });
  return (await request).data[0]?.updated_at;
}

export async function createIssue({ rest, params }: Repository, title: string, body: string): Promise<Issue> {
  return toIssue((await rest.issues.create({ ...params, title, body })).data);
}

/** `precondition` runs after any wait for our turn to write, and may throw. */
export async function updateIssue(
  { rest, params }: Repository,
  number: number,
  change: IssueChange,
  precondition: () => Promise<void>,
): Promise<Issue> {
  return toIssue(
    (await rest.issues.update({ ...params, issue_number: number, ...change, request: { precondition } })).data,
  );
}

/** The body after each of its latest edits, newest first. Empty where GitHub does not tell. */
export async function bodyVersions({ access }: Repository, { nodeId }: Issue): Promise<string[]> {
  const query =
    'query ($id: ID!) { node(id: $id) { ... on Comment { userContentEdits(first: 20) { nodes { diff } } } } }';
  const answer = await ignoreStatus([403, 404, 422], graphql<BodyEdits>(access, query, { id: nodeId }));
  // One that a person has deleted from the history has no text.
  return answer?.node?.userContentEdits?.nodes.flatMap((edit) => edit?.diff ?? []) ?? [];
}

export async function addLabels(
  { rest, params }: Repository,
  number: number,
  labels: readonly string[],
): Promise<void> {
  await rest.issues.addLabels({ ...params, issue_number: number, labels: [...labels] });
}

/** Returns the logins that GitHub passed over, as it does without a word for those who have no access. */
export async function addAssignees(
  { rest, params }: Repository,
  number: number,
  logins: readonly string[],
): Promise<string[]> {
  const { data } = await rest.issues.addAssignees({ ...params, issue_number: number, assignees: [...logins] });
  const assigned = new Set(data.assignees?.map(({ login }) => login.toLowerCase()));
  return logins.filter((login) => !assigned.has(login.toLowerCase()));
}

export function toIssue(raw: Raw, mergedAt = raw.pull_request?.merged_at): Issue {
  const state = raw.state === 'open' ? 'open' : 'closed';
  const { number, node_id: nodeId, html_url: url, title } = raw;
  const dates = { createdAt: raw.created_at, mergedAt: mergedAt ?? undefined };
  return { number, nodeId, url, title, state: mergedAt ? 'merged' : state, body: raw.body ?? '', ...dates };
}
