import { BranchMoved, hasStatus, unless } from './errors.js';
import { at, type Repository } from './repositories.js';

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
export async function branchHead(repository: Repository, branch: string): Promise<string | undefined> {
  const { git } = repository.access.octokit.rest;
  const { data } = await git.listMatchingRefs({ ...at(repository), ref: `heads/${branch}` });
  return data.find(({ ref }) => ref === `refs/heads/${branch}`)?.object.sha;
}

export async function defaultHead(repository: Repository): Promise<string> {
  const { git } = repository.access.octokit.rest;
  return (await git.getRef({ ...at(repository), ref: `heads/${repository.defaultBranch}` })).data.object.sha;
}

export async function getCommit(repository: Repository, sha: string): Promise<Commit> {
  const { data } = await repository.access.octokit.rest.git.getCommit({ ...at(repository), commit_sha: sha });
  const parents = data.parents.map((parent) => parent.sha);
  return { sha, tree: data.tree.sha, parents, message: data.message, committedAt: data.committer.date };
}

export async function recentSubjects(repository: Repository, sha: string, count: number): Promise<string[]> {
  const { data } = await repository.access.octokit.rest.repos.listCommits({ ...at(repository), sha, per_page: count });
  return data.filter(({ parents }) => parents.length < 2).map(({ commit }) => commit.message.split('\n', 1).join());
}

export async function isAncestor(repository: Repository, ancestor: string, sha: string): Promise<boolean> {
  if (ancestor === sha) return true;
  const request = repository.access.octokit.rest.repos.compareCommitsWithBasehead({
    ...at(repository),
    basehead: `${ancestor}...${sha}`,
    per_page: 1,
    request: { shrink: ({ status }: { status: string }) => ({ status }) },
  });
  return (await unless([404], request))?.data.status === 'ahead';
}

export async function createTree(repository: Repository, base: string, files: readonly NewFile[]): Promise<string> {
  const { data } = await repository.access.octokit.rest.git.createTree({
    ...at(repository),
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
  repository: Repository,
  parent: string,
  tree: string,
  message: string,
): Promise<string> {
  const { git } = repository.access.octokit.rest;
  return (await git.createCommit({ ...at(repository), parents: [parent], tree, message })).data.sha;
}

/** Points the branch at `to`, or deletes it, provided that it is still at `from`. Absent means no branch. */
export async function moveBranch(
  repository: Repository,
  branch: string,
  { from, to }: { readonly from?: string; readonly to?: string },
): Promise<void> {
  const { git } = repository.access.octokit.rest;
  // The REST API has no compare-and-swap, so the nearest thing is a look at the last moment.
  const precondition = async (): Promise<void> => {
    const head = await branchHead(repository, branch);
    if (head !== from && head !== to) throw new BranchMoved(`Someone pushed to ${branch} meanwhile. Run again.`);
  };
  const target = { ...at(repository), ref: `heads/${branch}`, request: { precondition } };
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
