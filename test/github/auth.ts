import { randomBytes, verify } from 'node:crypto';
import { found, HttpError } from './http.js';
import { type Account, accountOf, type Caller, fullName, type Repo, type Role, type State } from './state.js';

const CLOCK_DRIFT_SECONDS = 60;

export function issueToken(state: State, caller: Caller): string {
  const random = (bytes: number): string => randomBytes(bytes).toString('base64url');
  const token =
    caller.kind === 'installation' ? `ghs_${random(27)}.${random(290)}-_.${random(66)}` : `ghp_${random(27)}`;
  state.tokens.set(token, caller);
  return token;
}

export function authenticate(state: State, header = ''): Caller {
  const [scheme = '', value = ''] = header.split(' ');
  if (!value) throw new HttpError(401, 'Requires authentication');
  const secrets = scheme.toLowerCase() === 'basic' ? Buffer.from(value, 'base64').toString().split(':') : [value];
  if (value.startsWith('eyJ') && scheme.toLowerCase() === 'bearer') return authenticateApp(state, value);

  const caller = secrets.map((secret) => state.tokens.get(secret)).find(Boolean);
  if (!caller) throw new HttpError(401, 'Bad credentials');
  if (caller.kind === 'installation') {
    if (caller.expires <= Date.now() || !state.installations.includes(caller.installation))
      throw new HttpError(401, 'Bad credentials');
    if (caller.lag && caller.lag--) throw new HttpError(401, 'Bad credentials');
    if (caller.installation.suspended) throw new HttpError(403, 'This installation has been suspended');
  }
  return caller;
}

function authenticateApp(state: State, jwt: string): Caller {
  const [header, payload = '', signature = ''] = jwt.split('.');
  if (
    !verify('sha256', Buffer.from(`${header}.${payload}`), state.app.publicKey, Buffer.from(signature, 'base64url'))
  ) {
    throw new HttpError(401, 'A JSON web token could not be decoded');
  }
  const { iss, exp } = JSON.parse(Buffer.from(payload, 'base64url').toString());
  if (Number(iss) !== state.app.id) throw new HttpError(404, 'Integration not found');
  const left = exp - Date.now() / 1000;
  if (!(left > 0 && left <= 600 + CLOCK_DRIFT_SECONDS)) {
    throw new HttpError(401, "'Expiration time' claim ('exp') must be at most ten minutes in the future");
  }
  return { kind: 'app', account: accountOf(state, `${state.app.slug}[bot]`) };
}

export function findRepo(state: State, name: string): Repo {
  const wanted = name.toLowerCase();
  return found(state.repos.find((repo) => fullName(repo).toLowerCase() === wanted));
}

export function roleOf(repo: Repo, account: Account): Role {
  if (repo.owner === account) return 'admin';
  return repo.collaborators[account.login] ?? (repo.private ? 'none' : 'read');
}

export const canPush = (role: Role): boolean => ['admin', 'maintain', 'write'].includes(role);

/** Whether the token was granted this repository. A public one can be read without that. */
export function isGranted(caller: Caller, repo: Repo): boolean {
  if (caller.kind !== 'installation') return caller.kind === 'user' && roleOf(repo, caller.account) !== 'none';
  return repo.installed && repo.owner === caller.installation.account && (caller.repoIds?.includes(repo.id) ?? true);
}

export const canSee = (caller: Caller, repo: Repo): boolean => !repo.private || isGranted(caller, repo);

export function authorize(caller: Caller, repo: Repo, needs: string): void {
  const [names = '', level] = needs.split(':');
  if (!canSee(caller, repo)) throw new HttpError(404, 'Not Found');
  if (repo.disabled) throw new HttpError(403, 'Repository access blocked');
  if (names === 'pull_requests' && !repo.hasPulls) throw new HttpError(404, 'Not Found');
  if (level === 'read' && !repo.private) return;
  if (level === 'write' && repo.archived) throw new HttpError(403, 'Repository was archived so is read-only.');

  if (caller.kind === 'installation') {
    const holds = (name: string): boolean =>
      name === 'metadata' || [level, 'write'].includes(caller.permissions[name] ?? '');
    if (isGranted(caller, repo) && names.split('|').some(holds)) return;
    const accepted = names
      .split('|')
      .map((name) => `${name}=${level}`)
      .join('; ');
    throw new HttpError(403, 'Resource not accessible by integration', {
      headers: { 'x-accepted-github-permissions': accepted },
    });
  }
  if (needs === 'checks:write') throw new HttpError(403, 'You must authenticate via a GitHub App.');
  if (['contents:write', 'statuses:write'].includes(needs) && !canPush(roleOf(repo, caller.account)))
    throw new HttpError(404, 'Not Found');
}

/** People edit what they wrote. Anything else takes write access. */
export function authorizeEdit(caller: Caller, repo: Repo, author?: Account): void {
  if (caller.kind === 'user' && caller.account !== author && !canPush(roleOf(repo, caller.account))) {
    throw new HttpError(403, 'Must have push access to the repository');
  }
}
