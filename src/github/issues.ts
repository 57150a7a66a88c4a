import type { RestEndpointMethodTypes } from '@octokit/rest';
import { unless } from './errors.js';
import { at, type Repository } from './repositories.js';
import { pageSize } from './response-cache.js';

/** An issue, or a pull request as the list of issues shows it. */
export interface Issue {
  readonly number: number;
  readonly url: string;
  readonly isPull: boolean;
  readonly state: 'open' | 'closed' | 'merged';
  readonly title: string;
  readonly body: string;
}

type Raw = RestEndpointMethodTypes['issues']['get']['response']['data'];

/** Anyone can copy a marker into a body, so only the author tells what is ours. */
export function isOwnAuthor(login: string | undefined, user: { login: string; type: string } | null): boolean {
  return login ? user?.login === login : user?.type === 'Bot';
}

/** The issues and pull requests that we opened, newest first. */
export async function listOwnIssues(repository: Repository): Promise<Issue[]> {
  const { octokit } = repository.access;
  const creator = await repository.access.login();
  const query = { ...at(repository), creator, state: 'all' as const, per_page: pageSize };
  const listing = octokit.paginate(octokit.rest.issues.listForRepo, query, ({ data }) =>
    data.filter(({ user }) => isOwnAuthor(creator, user)).map(toIssue),
  );
  return ((await unless([410], listing)) ?? []).sort((a, b) => b.number - a.number);
}

export async function createIssue(repository: Repository, title: string, body: string): Promise<Issue> {
  return toIssue((await repository.access.octokit.rest.issues.create({ ...at(repository), title, body })).data);
}

export async function updateIssue(
  repository: Repository,
  number: number,
  change: { readonly title?: string; readonly body?: string; readonly state?: 'open' | 'closed' },
): Promise<Issue> {
  const { issues } = repository.access.octokit.rest;
  return toIssue((await issues.update({ ...at(repository), issue_number: number, ...change })).data);
}

export async function addLabels(repository: Repository, number: number, labels: readonly string[]): Promise<void> {
  await repository.access.octokit.rest.issues.addLabels({
    ...at(repository),
    issue_number: number,
    labels: [...labels],
  });
}

function toIssue(raw: Raw): Issue {
  return {
    number: raw.number,
    url: raw.html_url,
    isPull: raw.pull_request !== undefined,
    state: raw.pull_request?.merged_at ? 'merged' : raw.state === 'open' ? 'open' : 'closed',
    title: raw.title,
    body: raw.body ?? '',
  };
}
