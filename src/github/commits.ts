import { BranchMoved, hasStatus, ignoreStatus } from './errors.js';
import type { Repository } from './repositories.js';

export interface Commit {
  readonly sha: string;
  readonly tree: string;
  readonly parents: readonly string[];
  readonly message: string;
  readonly committedAt: string;
}

export interface NewFile {
  readonly path: string;
  readonly text: string;
  readonly executable: boolean;
}

/** Undefined when there is no such branch. Lost access is an error, which asking for the one ref could not tell. */
export async function branchHead({ rest, params }: Repository, branch: string): Promise<string | undefined> {
  const { data } = await rest.git.listMatchingRefs({ ...params, ref: `heads/${branch}` });
  return data.find(({ ref }) => ref === `refs/heads/${branch}`)?.object.sha;
}

export async function defaultHead({ rest, params, defaultBranch }: Repository): Promise<string> {
  return (await rest.git.getRef({ ...params, ref: `heads/${defaultBranch}` })).data.object.sha;
}

export async function getCommit({ rest, params }: Repository, sha: string): Promise<Commit> {
  const { data } = await rest.git.getCommit({ ...params, commit_sha: sha });
  const parents = data.parents.map((parent) => parent.sha);
  return { sha, tree: data.tree.sha, parents, message: data.message, committedAt: data.committer.date };
}

export async function recentSubjects({ rest, params }: Repository, sha: string, count: number): Promise<string[]> {
  const { data } = await rest.repos.listCommits({ ...params, sha, per_page: count });
  return data.filter(({ parents }) => parents.length < 2).map(({ commit }) => commit.message.split('\n', 1).join());
}

export async function isAncestor({ rest, params }: Repository, ancestor: string, sha: string): Promise<boolean> {
  if (ancestor === sha) return true;
  const request = rest.repos.compareCommitsWithBasehead({
    ...params,
    basehead: `${ancestor}...${sha}`,
    per_page: 1,
    request: { shrink: ({ status }: { status: string }) => ({ status }) },
  });
  return (await ignoreStatus([404], request))?.data.status === 'ahead';
}

export async function createTree(repository: Repository, base: string, files: readonly NewFile[]): Promise<string> {
  const { data } = await repository.rest.git.createTree({
    ...repository.params,
    base_tree: (await getCommit(repository, base)).tree,
    tree: files.map(({ path, text, executable }) => ({
      path,
      type: 'blob',
      mode: executable ? '100755' : '100644',
      content: text,
    })),
  });
  return data.sha;
}

/** GitHub signs an app's commit only when it names no author and no committer. */
export async function createCommit(
  { rest, params }: Repository,
  parent: string,
  tree: string,
  message: string,
): Promise<string> {
  return (await rest.git.createCommit({ ...params, parents: [parent], tree, message })).data.sha;
}

/** Points the branch at `to`, or deletes it, provided that it is still at `from`. Absent means no branch. */
export async function moveBranch(
  repository: Repository,
  branch: string,
  { from, to }: { readonly from?: string; readonly to?: string },
): Promise<void> {
  const { git } = repository.rest;
  // The REST API has no compare-and-swap, so the nearest thing is a look at the last moment.
  const precondition = async (): Promise<void> => {
    const head = await branchHead(repository, branch);
    if (head !== from && head !== to) throw new BranchMoved(`Someone pushed to ${branch} meanwhile. Run again.`);
  };
  const target = { ...repository.params, ref: `heads/${branch}`, request: { precondition } };
  try {
    if (!to) await git.deleteRef(target);
    else if (from) await git.updateRef({ ...target, sha: to, force: true });
    else await git.createRef({ ...target, ref: `refs/heads/${branch}`, sha: to });
  } catch (error) {
    if (!hasStatus(error, 422) || (await branchHead(repository, branch)) !== to) {
      await precondition();
      throw error;
    }
  }
}
