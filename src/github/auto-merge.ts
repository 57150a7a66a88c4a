import { graphql } from './graphql.js';
import { getPull, type Pull } from './pulls.js';
import type { Repository } from './repositories.js';

/** GitHub refuses it once the head has moved, where the repository has it off, and where nothing is left to wait for. */
export async function enableAutoMerge({ access, rest, params }: Repository, pull: Pull, head: string): Promise<void> {
  const { data } = await rest.repos.get(params);
  const otherwise = data.allow_merge_commit === false ? 'REBASE' : 'MERGE';
  const mergeMethod = data.allow_squash_merge === false ? otherwise : 'SQUASH';
  await graphql(
    access,
    'mutation ($input: EnablePullRequestAutoMergeInput!) { enablePullRequestAutoMerge(input: $input) { clientMutationId } }',
    { input: { pullRequestId: pull.nodeId, expectedHeadOid: head, mergeMethod } },
  );
}

export async function disableAutoMerge(repository: Repository, pull: Pull): Promise<void> {
  await graphql(
    repository.access,
    'mutation ($input: DisablePullRequestAutoMergeInput!) { disablePullRequestAutoMerge(input: $input) { clientMutationId } }',
    { input: { pullRequestId: pull.nodeId } },
  ).catch(async (error: unknown) => {
    // GitHub switches it off by itself for a draft, and then refuses to do so again.
    if ((await getPull(repository, pull.number)).autoMergeBy !== undefined) throw error;
  });
}
