// A GitHub on loopback: REST and git over the same real objects. It enforces no rate limit.
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';
import { findRepo, issueToken } from './auth.js';
import { found, type Reply } from './http.js';
import { localRepository } from './repository.js';
import { addRepo, OPERATOR, PERSON, type RepoSeed, type Seed } from './seed.js';
import { createGitHubFetch, createGitHubServer, type Hook } from './server.js';
import { accountOf, type ServedRequest, type State } from './state.js';
import { deliver, type Webhook, webhooks } from './webhooks.js';

export type { LocalRepository } from './repository.js';
export { type Files, type RepoSeed, readFolder, readSeed, type Seed } from './seed.js';
export type LocalGitHub = Awaited<ReturnType<typeof startLocalGitHub>>;

type Match = RegExp | ((request: ServedRequest) => boolean);
type Act = (request: ServedRequest) => unknown;

const keys = generateKeyPairSync('rsa', { modulusLength: 2048 });

/** Requests are served by this process, so reach it with asynchronous child processes only. */
export async function startLocalGitHub(seed: Seed) {
  const state = emptyState(await mkdtemp(join(tmpdir(), 'local-github-')));
  for (const login of seed.users ?? []) accountOf(state, login);
  for (const [name, repo] of Object.entries(seed.repos)) addRepo(state, name, repo);

  const forget = onExit(() => rmSync(state.root, { recursive: true, force: true }));
  const hooks = { before: new Set<Hook>(), after: new Set<Hook>() };
  const server = createGitHubServer(state, hooks);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  state.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const tokenFor = (login: string): string => issueToken(state, { kind: 'user', account: accountOf(state, login) });
  const env = {
    GITHUB_API_URL: state.url,
    GITHUB_TOKEN: tokenFor(OPERATOR),
    USER_TOKEN: tokenFor(PERSON),
    APP_ID: String(state.app.id),
    PRIVATE_KEY: keys.privateKey.export({ type: 'pkcs1', format: 'pem' }).toString(),
    WEBHOOK_SECRET: randomUUID(),
  };

  return {
    url: state.url,
    fetch: createGitHubFetch(state, hooks),
    env,
    state,
    requests: state.requests,
    clones: state.clones,
    /** The requests that tried to change a repository. */
    writes: () => state.requests.filter(isWrite),
    repo: (name: string) => localRepository(state, findRepo(state, name)),
    addRepo: (name: string, repo: RepoSeed) => localRepository(state, addRepo(state, name, repo)),
    webhooks: webhooks(state),
    deliver: (origin: string, webhook: Webhook, secret: string = env.WEBHOOK_SECRET) =>
      deliver(origin, webhook, secret),
    tokenFor,

    /** An installation token for one repository. With `github-actions[bot]`, what a runner gives a workflow. */
    botToken(name: string, login = `${state.app.slug}[bot]`): string {
      const repo = findRepo(state, name);
      const installation = found(state.installations.find(({ account }) => account === repo.owner));
      const { members: _, ...ofRepository } = installation.permissions;
      const scope = {
        installation,
        permissions: login === 'github-actions[bot]' ? ofRepository : installation.permissions,
        repoIds: [repo.id],
        expires: Date.now() + 3_600_000,
      };
      return issueToken(state, { kind: 'installation', account: accountOf(state, login), ...scope });
    },

    /** A person confirms GitHub's form for a new app, posted to `formUrl`. Returns where the browser is sent next. */
    confirmApp(formUrl: string, manifestText: string): string {
      const manifest = JSON.parse(manifestText);
      const code = randomUUID();
      state.registrations.set(code, { manifest, pem: env.PRIVATE_KEY, webhook_secret: env.WEBHOOK_SECRET });
      return `${manifest.redirect_url}?code=${code}&state=${new URL(formUrl).searchParams.get('state')}`;
    },

    /** Ends every installation token given so far. */
    expireTokens(): void {
      for (const caller of state.tokens.values()) if (caller.kind === 'installation') caller.expires = 0;
    },

    /**
     * Acts once, when a matching request has taken effect and before its caller hears of it. A pattern is tried on
     * `METHOD /path`, with a mutation's name after it. If `act` gives a reply, such as `{ status: 502 }`, the caller
     * gets that instead.
     */
    after: (match: Match, act: Act): void => addHook(hooks.after, match, act),
    /** The same, when the request has arrived. With a reply from `act`, it has no effect. */
    before: (match: Match, act: Act): void => addHook(hooks.before, match, act),

    async stop(): Promise<void> {
      server.close();
      server.closeAllConnections();
      await rm(state.root, { recursive: true, force: true, maxRetries: 3 });
      forget();
    },
  };
}

export function isWrite({ method, path, mutation }: ServedRequest): boolean {
  return mutation !== undefined || (method !== 'GET' && path.startsWith('/repos'));
}

function addHook(hooks: Set<Hook>, match: Match, act: Act): void {
  const hook: Hook = async (request) => {
    const line = [request.method, request.path, request.mutation ?? []].flat().join(' ');
    if (!(match instanceof RegExp ? match.test(line) : match(request)) || !hooks.delete(hook)) return undefined;
    const result = await act(request);
    return isReply(result) ? result : undefined;
  };
  hooks.add(hook);
}

function isReply(value: unknown): value is Reply {
  return typeof value === 'object' && value !== null && 'status' in value && typeof value.status === 'number';
}

function emptyState(root: string): State {
  return {
    url: '',
    root,
    lastId: 1000,
    app: {
      id: 42,
      slug: 'sdkshift',
      publicKey: keys.publicKey,
      permissions: {
        actions: 'read',
        checks: 'write',
        contents: 'write',
        issues: 'write',
        members: 'read',
        metadata: 'read',
        pull_requests: 'write',
        statuses: 'read',
      },
      events: ['issue_comment', 'issues', 'pull_request', 'push', 'repository', 'check_run', 'check_suite', 'status'],
    },
    registrations: new Map(),
    accounts: new Map(),
    installations: [],
    repos: [],
    tokens: new Map(),
    requests: [],
    apiVersions: new Set(),
    lag: { tokens: 0, lists: 0, pulls: 0 },
    latest: { push: 0, comment: 0 },
    clones: [],
  };
}
