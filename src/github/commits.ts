import type { RestEndpointMethodTypes } from '@octokit/rest';
import { ignoreStatus } from './errors.js';
import type { Repository } from './repositories.js';

type Comparison = RestEndpointMethodTypes['repos']['compareCommitsWithBasehead']['response']['data'];

export interface Commit {
  readonly sha: string;
  readonly tree: string;
  readonly parents: readonly string[];
  readonly message: string;
}

export interface ListedCommit extends Commit {
  /** The logins of its author and its committer. Undefined for one that has no account. */
  readonly makers: readonly (string | undefined)[];
}

export interface NewFile {
  readonly path: string;
  readonly text: string;
  /** For a file that is not text, in the place of `text`. */
  readonly bytes?: Buffer;
  readonly executable: boolean;
}

/** Without `sha`, the path is deleted. */
export interface TreeEntry {
  readonly path: string;
  readonly mode: string;
  readonly sha?: string;
}

export async function getCommit({ rest, params }: Repository, sha: string): Promise<Commit> {
  const { data } = await rest.git.getCommit({ ...params, commit_sha: sha });
  const parents = data.parents.map((parent) => parent.sha);
  return { sha, tree: data.tree.sha, parents, message: data.message };
}

/** `sha` and the commits before it, newest first. */
export async function recentCommits({ rest, params }: Repository, sha: string, count: number): Promise<ListedCommit[]> {
  const { data } = await rest.repos.listCommits({ ...params, sha, per_page: count });
  return data.map(({ sha, parents, commit, author, committer }) => ({
    sha,
    tree: commit.tree.sha,
    parents: parents.map((parent) => parent.sha),
    message: commit.message,
    // GitHub itself commits what is made through its API or its pages.
    makers: [author, ...(commit.committer?.name === 'GitHub' ? [] : [committer])].map((user) => user?.login),
  }));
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

/** Where `head` left the history of `base`, and its commits since, oldest first. Undefined when they share none. */
export async function divergence(
  { rest, params }: Repository,
  base: string,
  head: string,
): Promise<{ readonly forkPoint: string; readonly commits: readonly Commit[] } | undefined> {
  const shrink = ({ merge_base_commit, commits }: Comparison): Partial<Comparison> => ({ merge_base_commit, commits });
  const request = rest.repos.compareCommitsWithBasehead({
    ...params,
    basehead: `${base}...${head}`,
    request: { shrink },
  });
  const { data } = (await ignoreStatus([404], request)) ?? {};
  if (!data) return undefined;
  const commits = data.commits.map(({ sha, parents, commit }) => ({
    sha,
    tree: commit.tree.sha,
    parents: parents.map((parent) => parent.sha),
    message: commit.message,
  }));
  return { forkPoint: data.merge_base_commit.sha, commits };
}

export async function createBlob({ rest, params }: Repository, bytes: Buffer): Promise<string> {
  return (await rest.git.createBlob({ ...params, content: bytes.toString('base64'), encoding: 'base64' })).data.sha;
}

/** The tree `base` with these entries, whose blobs GitHub must have. */
export async function editTree(
  { rest, params }: Repository,
  base: string,
  entries: readonly TreeEntry[],
): Promise<string> {
  if (entries.length === 0) return base;
  const tree = entries.map(({ path, mode, sha = null }) => ({
    path,
    sha,
    mode: (['100755', '120000', '160000'] as const).find((known) => known === mode) ?? ('100644' as const),
    type: mode === '160000' ? ('commit' as const) : ('blob' as const),
  }));
  return (await rest.git.createTree({ ...params, base_tree: base, tree })).data.sha;
}

export async function createTree(repository: Repository, base: string, files: readonly NewFile[]): Promise<string> {
  const blobs = new Map<string, string>();
  for (const { path, bytes } of files) {
    if (bytes) blobs.set(path, await createBlob(repository, bytes));
  }
  const { data } = await repository.rest.git.createTree({
    ...repository.params,
    base_tree: (await getCommit(repository, base)).tree,
    tree: files.map(({ path, text, executable }) => ({
      path,
      type: 'blob',
      mode: executable ? '100755' : '100644',
      ...(blobs.has(path) ? { sha: blobs.get(path) } : { content: text }),
    })),
  });
  return data.sha;
}

/** GitHub signs an app's commit only when it names no author and no committer. */
export async function createCommit(
  { rest, params }: Repository,
  parents: readonly string[],
  tree: string,
  message: string,
): Promise<{ readonly sha: string; readonly author: string }> {
  const { sha, author } = (await rest.git.createCommit({ ...params, parents: [...parents], tree, message })).data;
  return { sha, author: `${author.name} <${author.email}>` };
}
