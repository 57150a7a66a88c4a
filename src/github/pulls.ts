import type { RestEndpointMethodTypes } from '@octokit/rest';
import { hasStatus } from './errors.js';
import { at, type Repository } from './repositories.js';
import { pageSize } from './response-cache.js';

export interface Pull {
  readonly number: number;
  readonly nodeId: string;
  readonly url: string;
  readonly state: 'open' | 'closed' | 'merged';
  readonly draft: boolean;
  readonly title: string;
  readonly body: string;
  readonly author: string;
  readonly baseBranch: string;
  readonly baseSha: string;
  readonly headBranch: string;
  readonly headSha: string;
  readonly fromFork: boolean;
}

type Responses = RestEndpointMethodTypes['pulls'];
type Raw = Responses['list']['response']['data'][number] | Responses['create']['response']['data'];

export function listOpenPulls(repository: Repository): Promise<Pull[]> {
  const { octokit } = repository.access;
  const query = { ...at(repository), state: 'open' as const, per_page: pageSize };
  return octokit.paginate(octokit.rest.pulls.list, query, ({ data }) => data.map(toPull));
}

export async function getPull(repository: Repository, number: number): Promise<Pull> {
  return toPull((await repository.access.octokit.rest.pulls.get({ ...at(repository), pull_number: number })).data);
}

/** The open pull request from one of the repository's own branches, else the newest. */
export async function findPull(repository: Repository, branch: string): Promise<Pull | undefined> {
  const { octokit } = repository.access;
  const query = { ...at(repository), head: `${repository.owner}:${branch}`, state: 'all' as const, per_page: pageSize };
  const pulls = (await octokit.paginate(octokit.rest.pulls.list, query, ({ data }) => data.map(toPull)))
    .filter(({ fromFork }) => !fromFork)
    .sort((a, b) => b.number - a.number);
  return pulls.find(({ state }) => state === 'open') ?? pulls[0];
}

/** Undefined when a draft was asked for and the repository's plan has none. */
export async function createPull(
  repository: Repository,
  pull: { readonly head: string; readonly title: string; readonly body: string; readonly draft: boolean },
): Promise<Pull | undefined> {
  try {
    const { pulls } = repository.access.octokit.rest;
    return toPull((await pulls.create({ ...at(repository), ...pull, base: repository.defaultBranch })).data);
  } catch (error) {
    if (pull.draft && hasStatus(error, 422) && /\bdraft/i.test(error.message.replace(/^.*?: /, ''))) return undefined;
    throw error;
  }
}

export async function updatePull(
  repository: Repository,
  number: number,
  change: { readonly title?: string; readonly body?: string; readonly base?: string; readonly state?: 'closed' },
): Promise<Pull> {
  const { pulls } = repository.access.octokit.rest;
  return toPull((await pulls.update({ ...at(repository), pull_number: number, ...change })).data);
}

/** Only GraphQL can do this. */
export async function setDraft(repository: Repository, pull: Pull, draft: boolean): Promise<void> {
  const mutation = draft ? 'convertPullRequestToDraft' : 'markPullRequestReadyForReview';
  await repository.access.octokit.graphql(
    `mutation ($pullRequestId: ID!) { ${mutation}(input: { pullRequestId: $pullRequestId }) { clientMutationId } }`,
    { pullRequestId: pull.nodeId },
  );
}

/** Each name is a login or `org/team`, with or without its @. */
export async function requestReviewers(
  repository: Repository,
  number: number,
  names: readonly string[],
): Promise<void> {
  const bare = names.map((name) => name.replace(/^@/, ''));
  await repository.access.octokit.rest.pulls.requestReviewers({
    ...at(repository),
    pull_number: number,
    reviewers: bare.filter((name) => !name.includes('/')),
    team_reviewers: bare.flatMap((name) => name.split('/').slice(1)),
  });
}

function toPull(raw: Raw): Pull {
  return {
    number: raw.number,
    nodeId: raw.node_id,
    url: raw.html_url,
    state: raw.merged_at ? 'merged' : raw.state === 'open' ? 'open' : 'closed',
    draft: raw.draft ?? false,
    title: raw.title,
    body: raw.body ?? '',
    author: raw.user?.login ?? 'ghost',
    baseBranch: raw.base.ref,
    baseSha: raw.base.sha,
    headBranch: raw.head.ref,
    headSha: raw.head.sha,
    fromFork: raw.head.repo?.id !== raw.base.repo.id,
  };
}
