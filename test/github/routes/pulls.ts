import { authorizeEdit } from '../auth.js';
import { type ChangedFile, changedFiles, changedPaths, isMergeable, listCommits } from '../git/history.js';
import { type Call, created, found, HttpError, invalid, ok, page, route } from '../http.js';
import { baseTip, mergePull, type NewPull, openPull } from '../pull-life.js';
import { isPull, type PullIssue, type Repo, type State } from '../state.js';
import { commitView, pullView } from '../views.js';
import { type Edit, edit, inState, ordered, refuseWhileNew } from './issues.js';

export function pullOf({ repo, param }: Call<unknown>): PullIssue {
  return found(repo.issues.filter(isPull).find(({ number }) => number === Number(param('pull_number'))));
}

export function filesOf(repo: Repo, issue: PullIssue, head = issue.pull.head.sha): ChangedFile[] {
  return changedFiles(repo.dir, baseTip(repo, issue), head);
}

const commitsOf = (repo: Repo, issue: PullIssue): string[] =>
  listCommits(repo.dir, issue.pull.head.sha, baseTip(repo, issue)).reverse();

export function fullPullView(state: State, repo: Repo, issue: PullIssue) {
  const { pull } = issue;
  const mergeable = issue.state === 'open' ? isMergeable(repo.dir, baseTip(repo, issue), pull.head.sha) : null;
  const known = mergeable ? 'clean' : 'dirty';
  return {
    ...pullView(state, repo, issue),
    merged: pull.merge !== undefined,
    merged_by: pull.merge?.by ?? null,
    mergeable,
    mergeable_state: mergeable === null ? 'unknown' : known,
    comments: issue.comments.length,
    review_comments: pull.comments.length,
    commits: commitsOf(repo, issue).length,
    changed_files: changedPaths(repo.dir, baseTip(repo, issue), pull.head.sha).length,
  };
}

export const pullRoutes = [
  route('GET /repos/{owner}/{repo}/pulls', 'pull_requests:read', (call) => {
    const { state, repo, query } = call;
    // GitHub ignores a `head` that does not name the owner.
    const [owner, branch] = query.head?.split(':') ?? [];
    const wanted = repo.issues.filter(isPull).filter((issue) => {
      const { head, base } = issue.pull;
      const fromHead = !branch || (head.ref === branch && head.repo.owner.login.toLowerCase() === owner?.toLowerCase());
      return inState(call, issue) && fromHead && (!query.base || base.ref === query.base);
    });
    const direction = query.sort && query.sort !== 'created' ? 'asc' : 'desc';
    return page(call, ordered(call, wanted, direction), (issue) => pullView(state, repo, issue));
  }),
  route<NewPull>('POST /repos/{owner}/{repo}/pulls', 'pull_requests:write', ({ state, repo, caller, body }) => {
    if (caller.account.login === 'github-actions[bot]' && !repo.actionsMayOpenPulls) {
      throw new HttpError(403, 'GitHub Actions is not permitted to create or approve pull requests.', {
        headers: { 'x-accepted-github-permissions': 'pull_requests=write' },
      });
    }
    return created(fullPullView(state, repo, openPull(state, repo, caller.account, body)));
  }),
  route('GET /repos/{owner}/{repo}/pulls/{pull_number}', 'pull_requests:read', (call) =>
    ok(fullPullView(call.state, call.repo, pullOf(call))),
  ),
  route<Edit & { base?: string }>('PATCH /repos/{owner}/{repo}/pulls/{pull_number}', 'pull_requests:write', (call) => {
    const issue = pullOf(call);
    edit(call, issue);
    issue.pull.base.ref = call.body.base ?? issue.pull.base.ref;
    return ok(fullPullView(call.state, call.repo, issue));
  }),
  route('GET /repos/{owner}/{repo}/pulls/{pull_number}/files', 'pull_requests:read', (call) =>
    page(call, filesOf(call.repo, pullOf(call)).slice(0, 3000)),
  ),
  route('GET /repos/{owner}/{repo}/pulls/{pull_number}/commits', 'pull_requests:read', (call) =>
    page(call, commitsOf(call.repo, pullOf(call)).slice(0, 250), (sha) => commitView(call.state, call.repo, sha)),
  ),
  route<{ sha?: string; merge_method?: string }>(
    'PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge',
    'contents:write',
    (call) => {
      const { state, repo, caller, body } = call;
      const issue = pullOf(call);
      if (body.sha && body.sha !== issue.pull.head.sha)
        throw new HttpError(409, 'Head branch was modified. Review and try the merge again.');
      const sha = mergePull(state, repo, issue, caller.account, body.merge_method);
      return ok({ sha, merged: true, message: 'Pull Request successfully merged' });
    },
  ),
  route('GET /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers', 'pull_requests:read', (call) => {
    const { reviewers, teams } = pullOf(call).pull;
    return ok({ users: reviewers, teams: teams.map((slug) => ({ slug })) });
  }),
  route<{ reviewers?: string[]; team_reviewers?: string[] }>(
    'POST /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers',
    'pull_requests:write',
    (call) => {
      const { state, repo, caller, body } = call;
      const issue = pullOf(call);
      authorizeEdit(caller, repo);
      refuseWhileNew(issue);
      if (body.team_reviewers?.length && caller.kind === 'installation' && !caller.permissions.members)
        throw invalid('PullRequest', "Could not resolve to a node with the global id of 'T_1'.");
      const reviewers = (body.reviewers ?? []).map((login) => {
        const account = state.accounts.get(login.toLowerCase());
        if (account === issue.user) throw new HttpError(422, 'Review cannot be requested from pull request author.');
        if (account && (account.login in repo.collaborators || account === repo.owner)) return account;
        throw new HttpError(422, 'Reviews may only be requested from collaborators.');
      });
      issue.pull.reviewers = [...new Set([...issue.pull.reviewers, ...reviewers])];
      issue.pull.teams = [...new Set([...issue.pull.teams, ...(body.team_reviewers ?? [])])];
      return created(pullView(state, repo, issue));
    },
  ),
];
