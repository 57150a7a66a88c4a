import { canPush, canSee, roleOf } from '../auth.js';
import { type Call, found, HttpError, ok, page, type Reply, route } from '../http.js';
import type { Account, Repo } from '../state.js';
import { repoView } from '../views.js';

const named = ({ state, param }: Call<unknown>, key: string): Account =>
  found(state.accounts.get(param(key).toLowerCase()));

function organization(call: Call<unknown>): Account {
  const account = named(call, 'org');
  if (account.type !== 'Organization') throw new HttpError(404, 'Not Found');
  return account;
}

function listRepos(call: Call<unknown>, wanted: (repo: Repo) => boolean): Reply {
  const repos = call.state.repos.filter((repo) => wanted(repo) && canSee(call.caller, repo));
  return page(call, repos, (repo) => repoView(call.state, repo));
}

export const accountRoutes = [
  route('GET /user', 'token', ({ caller }) => ok(caller.account)),
  route('GET /users/{username}', 'token', (call) => ok(named(call, 'username'))),
  route('GET /orgs/{org}', 'token', (call) => ok(organization(call))),
  route('GET /orgs/{org}/repos', 'token', (call) => {
    const owner = organization(call);
    return listRepos(call, (repo) => repo.owner === owner);
  }),
  // Public repositories only, whoever asks.
  route('GET /users/{username}/repos', 'token', (call) => {
    const owner = named(call, 'username');
    return listRepos(call, (repo) => repo.owner === owner && !repo.private);
  }),
  route('GET /user/repos', 'token', (call) => {
    const { account } = call.caller;
    const ownedOnly = call.query.affiliation === 'owner' || call.query.type === 'owner';
    return listRepos(call, (repo) => repo.owner === account || (!ownedOnly && account.login in repo.collaborators));
  }),
  route('GET /repos/{owner}/{repo}', 'metadata:read', ({ state, repo, caller }) => {
    const role = roleOf(repo, caller.account);
    const permissions = { admin: role === 'admin', push: canPush(role), pull: role !== 'none' };
    return ok({ ...repoView(state, repo), permissions });
  }),
  route('GET /repos/{owner}/{repo}/topics', 'metadata:read', ({ repo }) => ok({ names: repo.topics })),
  route('GET /repos/{owner}/{repo}/collaborators/{username}/permission', 'metadata:read', (call) => {
    const user = named(call, 'username');
    const role = roleOf(call.repo, user);
    const legacy: Record<string, string> = { maintain: 'write', triage: 'read' };
    return ok({ permission: legacy[role] ?? role, role_name: role, user });
  }),
];
