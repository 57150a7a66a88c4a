import type { Octokit } from '@octokit/rest';
import { UserError } from '../user-error.js';
import { createApp, type Permissions } from './app.js';
import { type Connection, createOctokit } from './client.js';
import { readApiUrl, readAppCredentials, readToken } from './credentials.js';
import { ignoreStatus } from './errors.js';
import { memoize } from './memoize.js';
import { memoryPacer, type Pacer } from './pacer.js';
import { proxiedFetch } from './proxy.js';
import { createStrikes } from './rate-limits.js';
import { createResponseCache } from './response-cache.js';

/** A way in to some repositories: a token, or one installation of the app. */
export interface Access {
  readonly octokit: Octokit;
  readonly installation?: number;
  /** The name that our pull requests and issues appear under. Some tokens cannot learn theirs. */
  login(): Promise<string | undefined>;
  /** What an installation has granted. A token does not tell. */
  permissions?(): Promise<Permissions>;
  /** Whether an installation is on some repositories only, so that a private one may exist unseen. */
  isPartial?(): Promise<boolean>;
  /** A token for git. The app's can only read that one repository. */
  gitToken(repositoryId: number): Promise<string>;
}

export function connect(env: NodeJS.ProcessEnv, pacer: Pacer = memoryPacer()): Connection {
  const baseUrl = readApiUrl(env);
  return { baseUrl, pacer, cache: createResponseCache(), strikes: createStrikes(), fetch: proxiedFetch(env, baseUrl) };
}

/** Signs in for one command. The app's key wins, as a CI job often has a weaker token in its environment too. */
export async function signIn(env: NodeJS.ProcessEnv, owner: string, name?: string): Promise<Access> {
  const connection = connect(env);
  const credentials = readAppCredentials(env);
  if (credentials) {
    const app = createApp(connection, credentials);
    return app.access(await app.findInstallation(owner, name));
  }
  const token = readToken(env);
  if (token) return tokenAccess(connection, token);
  throw new UserError('No GitHub credentials. Set GITHUB_TOKEN, or APP_ID and PRIVATE_KEY to act as the app.');
}

export function tokenAccess(connection: Connection, token: string): Access {
  const octokit = createOctokit(connection, {
    account: 'token',
    source: 'that GITHUB_TOKEN is whole and has not expired',
    authorization: async () => `token ${token}`,
  });
  const login = memoize(async () => {
    const user = await ignoreStatus([403, 404], octokit.rest.users.getAuthenticated());
    if (user) return user.data.login;
    // An installation's token, such as that of Actions, is no user to the REST API.
    const query = octokit.graphql<{ viewer: { login: string } }>('{ viewer { login } }', {
      request: { onlyReads: true },
    });
    return (await query.catch(() => undefined))?.viewer?.login.replace(/(\[bot\])?$/, '[bot]');
  });
  return { octokit, login, gitToken: async () => token };
}
