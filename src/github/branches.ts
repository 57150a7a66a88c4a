import { UserError } from '../user-error.js';
import { BranchMoved, BranchRefused, GitHubError, hasStatus, ignoreStatus } from './errors.js';
import { graphql } from './graphql.js';
import type { Repository } from './repositories.js';
import { pageSize } from './response-cache.js';

/** What git takes for "no commit". */
const nothing = '0'.repeat(40);

/** The head of each branch whose name starts so. Lost access is an error, which asking for one ref could not tell. */
export async function listBranches({ rest, params }: Repository, start: string): Promise<Map<string, string>> {
  const { data } = await rest.git.listMatchingRefs({ ...params, ref: `heads/${start}` });
  return new Map(data.map(({ ref, object }) => [ref.slice('refs/heads/'.length), object.sha]));
}

/** Undefined when there is no such branch. */
export async function branchHead(repository: Repository, branch: string): Promise<string | undefined> {
  return (await listBranches(repository, branch)).get(branch);
}

export async function defaultHead({ rest, params, defaultBranch }: Repository): Promise<string> {
  return (await rest.git.getRef({ ...params, ref: `heads/${defaultBranch}` })).data.object.sha;
}

/** When `head` last reached the branch, by GitHub's clock. A commit's own date says only when it was made. */
export async function pushTime(
  { rest, params }: Repository,
  branch: string,
  head: string,
): Promise<string | undefined> {
  const request = rest.repos.listActivities({ ...params, ref: `refs/heads/${branch}`, per_page: 1 });
  const [latest] = (await ignoreStatus([403, 404], request))?.data ?? [];
  return latest?.after === head ? latest.timestamp : undefined;
}

/** The active rules of all rulesets that cover the branch, whether or not it exists. */
export async function branchRules({ access, rest, params }: Repository, branch: string): Promise<unknown[]> {
  const listing = access.octokit.paginate(rest.repos.getBranchRules, { ...params, branch, per_page: pageSize });
  return (await ignoreStatus([403, 404], listing)) ?? [];
}

/** Points the branch at `to`, or deletes it. GitHub does so only if it is still at `from`. Absent means no branch. */
export async function moveBranch(
  repository: Repository,
  branch: string,
  { from, to }: { readonly from?: string; readonly to?: string },
): Promise<void> {
  if (branch === repository.defaultBranch)
    throw new UserError(`${branch} is the default branch. Change \`branchPrefix\`.`);
  const { access, rest, params, nodeId } = repository;
  const name = `refs/heads/${branch}`;
  try {
    if (to && !from) await rest.git.createRef({ ...params, ref: name, sha: to });
    else {
      // Of all the ways to move a ref, only this one takes the value that it must have.
      const refUpdates = [{ name, beforeOid: from ?? nothing, afterOid: to ?? nothing, force: true }];
      const mutation = 'mutation ($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }';
      await graphql(access, mutation, { input: { repositoryId: nodeId, refUpdates } });
    }
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    // The answer to a stale `beforeOid` is that to any fault of the server, so the branch has to tell.
    const head = await branchHead(repository, branch);
    if (head === to) return;
    if (head !== from) throw new BranchMoved(`Someone pushed to ${branch} meanwhile. Run again.`);
    throw hasStatus(error, 409, 422) ? new BranchRefused(error.message) : error;
  }
}
