import type { RestEndpointMethodTypes } from '@octokit/rest';
import { UserError } from '../user-error.js';
import type { Access } from './access.js';
import { ignoreStatus } from './errors.js';
import { pageSize } from './response-cache.js';

export interface Repository {
  readonly access: Access;
  readonly rest: Access['octokit']['rest'];
  /** What names it in a REST call. */
  readonly params: { readonly owner: string; readonly repo: string };
  /** Survives renames and transfers. */
  readonly id: number;
  /** What names it in GraphQL. */
  readonly nodeId: string;
  readonly owner: string;
  readonly name: string;
  readonly fullName: string;
  readonly url: string;
  readonly cloneUrl: string;
  readonly defaultBranch: string;
  readonly visibility: 'public' | 'internal' | 'private';
  readonly fork: boolean;
  readonly archived: boolean;
  readonly disabled: boolean;
  readonly hasIssues: boolean;
  readonly hasPulls: boolean;
  /** Issues and pull requests together. */
  readonly openCount: number;
  readonly topics: readonly string[];
  readonly pushedAt?: string;
  /** When its settings last changed. */
  readonly updatedAt?: string;
}

type Repos = RestEndpointMethodTypes['repos'];
type Raw =
  Repos['get']['response']['data'] | Repos['listForOrg' | 'listForAuthenticatedUser']['response']['data'][number];

/** Undefined when it does not exist or is out of our reach: GitHub does not say which. */
export async function getRepository(access: Access, owner: string, name: string): Promise<Repository | undefined> {
  const response = await ignoreStatus([404, 451], access.octokit.rest.repos.get({ owner, repo: name }));
  return response && toRepository(access, response.data);
}

/** Every repository of an organisation or user that we can see, by name. */
export async function listRepositories(access: Access, owner: string): Promise<Repository[]> {
  const { octokit } = access;
  const { apps, repos } = octokit.rest;
  const page = { per_page: pageSize };
  const convert = ({ data }: { data: readonly Raw[] }): Repository[] => data.map((raw) => toRepository(access, raw));

  const listUsers = async (): Promise<Repository[] | undefined> =>
    // Only the caller's own listing has a user's private repositories.
    (await access.login())?.toLowerCase() === owner.toLowerCase()
      ? octokit.paginate(repos.listForAuthenticatedUser, { affiliation: 'owner', ...page }, convert)
      : ignoreStatus([404], octokit.paginate(repos.listForUser, { username: owner, ...page }, convert));

  const found = access.installation
    ? await octokit.paginate(apps.listReposAccessibleToInstallation, page, convert)
    : ((await ignoreStatus(
        [404],
        octokit.paginate(repos.listForOrg, { org: owner, sort: 'full_name', ...page }, convert),
      )) ?? (await listUsers()));
  if (!found) throw new UserError(`GitHub has no organisation or user named ${owner}. Check the spelling.`);
  // A repository that is created while we page makes another appear twice.
  const distinct = new Map(found.map((repository) => [repository.id, repository]));
  return [...distinct.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

export async function canWrite({ rest, params }: Repository, username: string): Promise<boolean> {
  const response = await ignoreStatus([404], rest.repos.getCollaboratorPermissionLevel({ ...params, username }));
  return response?.data.permission === 'admin' || response?.data.permission === 'write';
}

function toRepository(access: Access, raw: Raw): Repository {
  const visibility = raw.private ? 'private' : 'public';
  return {
    access,
    rest: access.octokit.rest,
    params: { owner: raw.owner.login, repo: raw.name },
    id: Number(raw.id),
    nodeId: raw.node_id,
    owner: raw.owner.login,
    name: raw.name,
    fullName: raw.full_name,
    url: raw.html_url,
    cloneUrl: raw.clone_url ?? `${raw.html_url}.git`,
    defaultBranch: raw.default_branch ?? 'main',
    visibility: raw.visibility === 'internal' ? 'internal' : visibility,
    fork: raw.fork,
    archived: raw.archived ?? false,
    disabled: raw.disabled ?? false,
    hasIssues: raw.has_issues ?? true,
    hasPulls: !('has_pull_requests' in raw && raw.has_pull_requests === false),
    openCount: raw.open_issues_count ?? 1,
    topics: raw.topics ?? [],
    pushedAt: raw.pushed_at ?? undefined,
    updatedAt: raw.updated_at ?? undefined,
  };
}
