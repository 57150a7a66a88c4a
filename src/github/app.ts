import { createAppAuth } from '@octokit/auth-app';
import type { Octokit } from '@octokit/rest';
import { UserError } from '../user-error.js';
import type { Access } from './access.js';
import { type Connection, createOctokit } from './client.js';
import type { AppCredentials } from './credentials.js';
import { AccessLost, unless } from './errors.js';
import { remembered } from './remembered.js';
import { pageSize } from './response-cache.js';

export interface App {
  /** Acts as the app itself, not as an installation. */
  readonly octokit: Octokit;
  login(): Promise<string>;
  /** Those that are not suspended. */
  installations(): Promise<{ readonly id: number; readonly owner: string }[]>;
  findInstallation(owner: string, name?: string): Promise<number>;
  access(installation: number): Access;
}

/** Tokens last an hour. */
const tokenMaxAgeMs = 50 * 60_000;
const source = 'that APP_ID and PRIVATE_KEY belong to the same app, and the clock of this machine';

export function createApp(connection: Connection, { appId, privateKey }: AppCredentials): App {
  // Only signing is left to auth-app: its own requests would ignore our base URL and policy.
  const sign = createAppAuth({ appId, privateKey });
  const octokit = createOctokit(connection, {
    account: 'app',
    source,
    authorization: async () => `bearer ${(await sign({ type: 'app' })).token}`,
  });
  const { apps } = octokit.rest;
  const login = remembered(async () => `${(await apps.getAuthenticated()).data?.slug}[bot]`);
  const accesses = new Map<number, Access>();

  async function mint(installation: number, repositoryId?: number): Promise<string> {
    const scope = repositoryId ? { repository_ids: [repositoryId], permissions: { contents: 'read' as const } } : {};
    const request = apps.createInstallationAccessToken({ installation_id: installation, ...scope });
    const response = await unless([403, 404, 422], request);
    if (!response) throw new AccessLost('The app has been suspended or removed here.');
    return response.data.token;
  }

  function installationAccess(installation: number): Access {
    // One token serves all jobs of an installation: they also read its `.github` repository.
    const token = remembered(() => mint(installation), tokenMaxAgeMs);
    return {
      octokit: createOctokit(connection, {
        account: `installation:${installation}`,
        source,
        authorization: async () => `token ${await token()}`,
        renew: token.forget,
      }),
      installation,
      login,
      gitToken: (repositoryId) => mint(installation, repositoryId),
    };
  }

  return {
    octokit,
    login,
    async installations() {
      const all = await octokit.paginate(apps.listInstallations, { per_page: pageSize });
      return all.flatMap(({ id, account, suspended_at }) =>
        account?.login && !suspended_at ? [{ id, owner: account.login }] : [],
      );
    },
    async findInstallation(owner, name) {
      const found = name
        ? await unless([404], apps.getRepoInstallation({ owner, repo: name }))
        : ((await unless([404], apps.getOrgInstallation({ org: owner }))) ??
          (await unless([404], apps.getUserInstallation({ username: owner }))));
      if (found) return found.data.id;
      const where = name ? `${owner}/${name}` : owner;
      throw new UserError(`The app is not installed on ${where}. Check the name, or install it there.`);
    },
    access(installation) {
      const access = accesses.get(installation) ?? installationAccess(installation);
      accesses.set(installation, access);
      return access;
    },
  };
}
