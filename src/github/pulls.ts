import { setTimeout as sleep } from 'node:timers/promises';
import type { RestEndpointMethodTypes } from '@octokit/rest';
import { GitHubError, hasStatus } from './errors.js';
import { graphql } from './graphql.js';
import { type Issue, type IssueChange, toIssue } from './issues.js';
import type { Repository } from './repositories.js';
import { pageSize } from './response-cache.js';

export interface Pull extends Issue {
  readonly draft: boolean;
  readonly author: string;
  readonly baseBranch: string;
  readonly baseSha: string;
  readonly headBranch: string;
  readonly headSha: string;
  readonly fromFork: boolean;
  /** Who has switched auto-merge on, if it is on. */
  readonly autoMergeBy?: string;
}

export interface PullChange extends IssueChange {
  readonly base?: string;
}

const newPullDelaysMs = [1000, 2000, 4000];

type Responses = RestEndpointMethodTypes['pulls'];
type Raw = Responses['list']['response']['data'][number] | Responses['create']['response']['data'];

export function listPulls(
  { access, rest, params }: Repository,
  filter: { readonly state: 'open' | 'all'; readonly head?: string },
): Promise<Pull[]> {
  const query = { ...params, ...filter, per_page: pageSize };
  return access.octokit.paginate(rest.pulls.list, query, ({ data }) => data.map(toPull));
}

export async function getPull({ rest, params }: Repository, number: number): Promise<Pull> {
  return toPull((await rest.pulls.get({ ...params, pull_number: number })).data);
}

/** The open pull request from one of the repository's own branches, else the newest. */
export async function findPull(repository: Repository, branch: string): Promise<Pull | undefined> {
  const listed = await listPulls(repository, { head: `${repository.owner}:${branch}`, state: 'all' });
  const pulls = listed.filter(({ fromFork }) => !fromFork).sort((a, b) => b.number - a.number);
  return pulls.find(({ state }) => state === 'open') ?? pulls[0];
}

/** Undefined when a draft was asked for and the repository's plan has none. */
export async function createPull(
  { rest, params, defaultBranch }: Repository,
  pull: { readonly head: string; readonly title: string; readonly body: string; readonly draft: boolean },
): Promise<Pull | undefined> {
  try {
    return toPull((await rest.pulls.create({ ...params, ...pull, base: defaultBranch })).data);
  } catch (error) {
    if (pull.draft && hasStatus(error, 422) && /\bdraft/i.test(error.message.replace(/^.*?: /, ''))) return undefined;
    throw error;
  }
}

/** `precondition` runs after any wait for our turn to write, and may throw. */
export async function updatePull(
  { rest, params }: Repository,
  number: number,
  change: PullChange,
  precondition: () => Promise<void>,
): Promise<Pull> {
  return toPull(
    (await rest.pulls.update({ ...params, pull_number: number, ...change, request: { precondition } })).data,
  );
}

/** For a moment after a pull request is made, parts of GitHub do not know it. */
export async function oncePullIsKnown(pull: Issue, request: () => Promise<void>): Promise<void> {
  for (const delays = [...newPullDelaysMs]; ; await sleep(delays.shift())) {
    try {
      return await request();
    } catch (error) {
      const isUnknown =
        hasStatus(error, 422) && (error.message.includes(pull.nodeId) || /Issue not found/i.test(error.message));
      if (!isUnknown) throw error;
      if (delays.length === 0) throw new GitHubError(error.message, 503, true);
    }
  }
}

/** Only GraphQL can do this. */
export async function setDraft(repository: Repository, pull: Pull, draft: boolean): Promise<void> {
  const mutation = draft ? 'convertPullRequestToDraft' : 'markPullRequestReadyForReview';
  await graphql(
    repository.access,
    `mutation ($pullRequestId: ID!) { ${mutation}(input: { pullRequestId: $pullRequestId }) { clientMutationId } }`,
    { pullRequestId: pull.nodeId },
  );
}

/** Each name is a login or `org/team`, with or without its @. */
export async function requestReviewers(
  { rest, params }: Repository,
  number: number,
  names: readonly string[],
): Promise<void> {
  const bare = names.map((name) => name.replace(/^@/, ''));
  await rest.pulls.requestReviewers({
    ...params,
    pull_number: number,
    reviewers: bare.filter((name) => !name.includes('/')),
    team_reviewers: bare.flatMap((name) => name.split('/').slice(1)),
  });
}

function toPull(raw: Raw): Pull {
  return {
    ...toIssue(raw, raw.merged_at),
    draft: raw.draft ?? false,
    author: raw.user?.login ?? 'ghost',
    baseBranch: raw.base.ref,
    baseSha: raw.base.sha,
    headBranch: raw.head.ref,
    headSha: raw.head.sha,
    fromFork: raw.head.repo?.id !== raw.base.repo.id,
    autoMergeBy: raw.auto_merge ? (raw.auto_merge.enabled_by?.login ?? 'ghost') : undefined,
  };
}
