import { isGranted, issueToken } from '../auth.js';
import { type Call, created, found, HttpError, noContent, ok, page, type Reply, route } from '../http.js';
import type { Caller, Installation, Permissions } from '../state.js';
import { installationView, repoView, selectionOf } from '../views.js';

interface Scope {
  repositories?: string[];
  repository_ids?: number[];
  permissions?: Permissions;
}

const HOUR = 3_600_000;

function byId({ state, param }: Call<unknown>): Installation {
  return found(state.installations.find(({ id }) => id === Number(param('installation_id'))));
}

function showInstallation({ state }: Call<unknown>, login: string): Reply {
  const installation = state.installations.find(({ account }) => account.login.toLowerCase() === login.toLowerCase());
  return ok(installationView(state, found(installation)));
}

function mintToken(call: Call<Scope>): Reply {
  const { state, body } = call;
  const installation = byId(call);
  if (installation.suspended) throw new HttpError(403, 'This installation has been suspended');

  const repos = [...(body.repositories ?? []), ...(body.repository_ids ?? [])].map((key) => {
    const repo = state.repos.find(
      ({ owner, id, name }) => owner === installation.account && (id === key || name === key),
    );
    if (repo?.installed) return repo;
    throw new HttpError(
      422,
      'There is at least one repository that does not exist or is not accessible to the parent installation.',
    );
  });
  const permissions = body.permissions ?? { ...installation.permissions };
  if (
    Object.entries(permissions).some(
      ([name, level]) => ![level, 'write'].includes(installation.permissions[name] ?? ''),
    )
  ) {
    throw new HttpError(422, 'The permissions requested are not granted to this installation.');
  }

  const scoped = repos.length > 0;
  const expires = Date.now() + HOUR;
  const repoIds = scoped ? repos.map(({ id }) => id) : undefined;
  const caller: Caller = {
    kind: 'installation',
    account: call.caller.account,
    installation,
    permissions,
    repoIds,
    expires,
    lag: state.lag.tokens,
  };
  return created({
    token: issueToken(state, caller),
    expires_at: new Date(expires).toISOString(),
    permissions,
    repository_selection: scoped ? 'selected' : selectionOf(state, installation.account),
    repositories: scoped ? repos.map((repo) => repoView(state, repo)) : undefined,
  });
}

export const appRoutes = [
  route('GET /app', 'app', ({ state }) => {
    const { id, slug, permissions, events } = state.app;
    const html_url = `${state.url}/apps/${slug}`;
    return ok({ id, slug, name: slug, permissions, events, html_url, installations_count: state.installations.length });
  }),
  route('POST /app-manifests/{code}/conversions', 'nothing', ({ state, param }) => {
    const { manifest, ...secrets } = found(state.registrations.get(param('code')));
    state.registrations.delete(param('code'));
    Object.assign(state.app, { permissions: manifest.default_permissions, events: manifest.default_events });
    const { id, slug } = state.app;
    return created({ id, slug, name: slug, html_url: `${state.url}/apps/${slug}`, ...secrets });
  }),
  route('GET /app/installations', 'app', (call) =>
    page(call, call.state.installations, (each) => installationView(call.state, each)),
  ),
  route('GET /app/installations/{installation_id}', 'app', (call) => ok(installationView(call.state, byId(call)))),
  route('GET /orgs/{org}/installation', 'app', (call) => {
    if (call.state.accounts.get(call.param('org').toLowerCase())?.type !== 'Organization')
      throw new HttpError(404, 'Not Found');
    return showInstallation(call, call.param('org'));
  }),
  route('GET /users/{username}/installation', 'app', (call) => showInstallation(call, call.param('username'))),
  route('GET /repos/{owner}/{repo}/installation', 'app', (call) => {
    if (!call.repo.installed) throw new HttpError(404, 'Not Found');
    return showInstallation(call, call.repo.owner.login);
  }),
  route('POST /app/installations/{installation_id}/access_tokens', 'app', mintToken),
  route('DELETE /installation/token', 'token', ({ caller }) => {
    if (caller.kind !== 'installation')
      throw new HttpError(403, 'You must authenticate with an installation access token.');
    caller.expires = 0;
    return noContent;
  }),
  route('GET /installation/repositories', 'token', (call) => {
    if (call.caller.kind !== 'installation')
      throw new HttpError(403, 'You must authenticate with an installation access token.');
    const repos = call.state.repos.filter((repo) => isGranted(call.caller, repo));
    return page(call, repos, (repo) => repoView(call.state, repo), 'repositories');
  }),
];
