import type { RestEndpointMethodTypes } from '@octokit/rest';
import { ignoreStatus } from './errors.js';
import type { Repository } from './repositories.js';

export interface Listing {
  /** Changes whenever any file does. */
  readonly sha: string;
  /** GitHub gave up part-way, so a file that is not listed may still exist. */
  readonly truncated: boolean;
  /** The size of all files, wanted or not. */
  readonly bytes: number;
  readonly files: readonly { readonly path: string; readonly sha: string; readonly size: number }[];
  /** What is wanted and is no regular file. */
  readonly others: readonly { readonly path: string; readonly isFolder: boolean }[];
}

type RawTree = RestEndpointMethodTypes['git']['getTree']['response']['data'];

export const regularFileModes = ['100644', '100755'];

/**
 * The regular files on the default branch that `wanted` picks; undefined for an empty repository.
 * Only they are cached, so every call must pass the same `wanted`.
 */
export async function listFiles(
  { access, params, defaultBranch }: Repository,
  wanted: (path: string) => boolean,
): Promise<Listing | undefined> {
  const shrink = ({ sha, truncated, tree }: RawTree): Listing => ({
    sha,
    truncated,
    bytes: tree.reduce((sum, { size = 0 }) => sum + size, 0),
    files: tree
      .filter(({ mode, path }) => regularFileModes.includes(mode) && wanted(path))
      .map(({ path, sha, size = 0 }) => ({ path, sha, size })),
    others: tree
      .filter(({ mode, path }) => !regularFileModes.includes(mode) && wanted(path))
      .map(({ path, type }) => ({ path, isFolder: type === 'tree' })),
  });
  // Typed as a plain string, since the answer no longer has the route's own shape.
  const route: string = 'GET /repos/{owner}/{repo}/git/trees/{tree_sha}';
  const query = { ...params, tree_sha: defaultBranch, recursive: '1', request: { shrink } };
  return (await ignoreStatus([409], access.octokit.request(route, query)))?.data;
}

/** With `once` the answer is not cached, where it would crowd out many that are asked for again. */
export async function readBlob(
  { rest, params }: Pick<Repository, 'rest' | 'params'>,
  sha: string,
  { once = false } = {},
): Promise<string> {
  const { data } = await rest.git.getBlob({ ...params, file_sha: sha, request: { once } });
  return Buffer.from(data.content, 'base64').toString();
}

/** A small file as it was at a commit. Undefined when there was none. */
export async function readFileAt({ rest, params }: Repository, ref: string, path: string): Promise<string | undefined> {
  const data = (await ignoreStatus([404], rest.repos.getContent({ ...params, ref, path })))?.data;
  return data && 'content' in data ? Buffer.from(data.content, 'base64').toString() : undefined;
}
