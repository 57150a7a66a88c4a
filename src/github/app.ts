import { createAppAuth } from '@octokit/auth-app';
import type { Octokit } from '@octokit/rest';
import { UserError } from '../user-error.js';
import type { Access } from './access.js';
import { type Connection, createOctokit } from './client.js';
import type { AppCredentials } from './credentials.js';
import { AccessLost, ignoreStatus } from './errors.js';
import { memoize } from './memoize.js';
import { pageSize } from './response-cache.js';

export type Permissions = Readonly<Record<string, string | undefined>>;

export interface Installation {
  readonly id: number;
  readonly owner?: string;
  readonly suspended: boolean;
  readonly permissions: Permissions;
}

export interface App {
  /** Acts as the app itself, not as an installation. */
  readonly octokit: Octokit;
  login(): Promise<string>;
  installations(): Promise<Installation[]>;
  findInstallation(owner: string, name?: string): Promise<number>;
  access(installation: number): Access;
}

interface Token {
  readonly token: string;
  readonly permissions?: Permissions;
  readonly repository_selection?: string;
  readonly mintedAt: number;
}

/** Tokens last an hour. */
const tokenMaxAgeMs = 50 * 60_000;
/** For so long, parts of GitHub may not know a new token yet. */
const tokenSpreadMs = 5000;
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
  const login = memoize(async () => `${(await apps.getAuthenticated()).data?.slug}[bot]`);
  const accesses = new Map<number, Access>();

  async function createToken(installation: number, repositoryId?: number): Promise<Token> {
    const scope = repositoryId ? { repository_ids: [repositoryId], permissions: { contents: 'read' as const } } : {};
    const request = apps.createInstallationAccessToken({ installation_id: installation, ...scope });
    const response = await ignoreStatus([403, 404, 422], request);
    if (!response) throw new AccessLost('The app has been suspended or removed here.');
    return { ...response.data, mintedAt: Date.now() };
  }

  function installationAccess(installation: number): Access {
    // One token serves all jobs of an installation: they also read its `.github` repository.
    const token = memoize(() => createToken(installation), tokenMaxAgeMs);
    return {
      octokit: createOctokit(connection, {
        account: `installation:${installation}`,
        source,
        authorization: async () => `token ${(await token()).token}`,
        renew: token.forget,
        isNew: async () => Date.now() - (await token()).mintedAt < tokenSpreadMs,
      }),
      installation,
      login,
      permissions: async () => (await token()).permissions ?? {},
      isPartial: async () => (await token()).repository_selection === 'selected',
      gitToken: async (repositoryId) => (await createToken(installation, repositoryId)).token,
    };
  }

  return {
    octokit,
    login,
    async installations() {
      const all = await octokit.paginate(apps.listInstallations, { per_page: pageSize });
      return all.map(({ id, account, suspended_at, permissions }) => {
        return { id, owner: account?.login, suspended: Boolean(suspended_at), permissions };
      });
    },
    async findInstallation(owner, name) {
      const found = name
        ? await ignoreStatus([404], apps.getRepoInstallation({ owner, repo: name }))
        : ((await ignoreStatus([404], apps.getOrgInstallation({ org: owner }))) ??
          (await ignoreStatus([404], apps.getUserInstallation({ username: owner }))));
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
