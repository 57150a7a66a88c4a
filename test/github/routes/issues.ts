import { authorizeEdit } from '../auth.js';
import { type Call, checkLength, created, found, HttpError, invalid, ok, page, route } from '../http.js';
import { openIssue, setState } from '../pull-life.js';
import { type Authored, type Issue, now, type Repo, setBody } from '../state.js';
import { issueView, labelView, nodeId } from '../views.js';

type Label = string | { name: string };
export interface Edit {
  title?: string;
  body?: string;
  state?: Issue['state'];
  state_reason?: string;
  labels?: Label[];
}

export const READ = 'issues|pull_requests:read';
export const WRITE = 'issues|pull_requests:write';

export const issueOf = ({ repo, param }: Call<unknown>): Issue => found(repo.issues[Number(param('issue_number')) - 1]);

/** Applies `since`, `sort` and `direction`. */
export function ordered<T extends Authored>({ query }: Call<unknown>, items: readonly T[], direction: string): T[] {
  const key = query.sort === 'updated' ? 'updated_at' : 'created_at';
  const sorted = items
    .filter(({ updated_at }) => !query.since || Date.parse(updated_at) >= Date.parse(query.since))
    .sort((a, b) => a[key].localeCompare(b[key]) || a.id - b.id);
  return (query.direction ?? direction) === 'desc' ? sorted.reverse() : sorted;
}

export const inState = ({ query }: Call<unknown>, issue: Issue): boolean =>
  ['all', issue.state].includes(query.state ?? 'open');

export function edit({ state, repo, caller, body }: Call<Edit>, issue: Issue): void {
  authorizeEdit(caller, repo, issue.user);
  checkLength('title', body.title, 256);
  checkLength('body', body.body);
  if (body.state) setState(state, repo, issue, body.state, caller.account);
  if (body.labels) setLabels(repo, issue, body.labels);
  if (body.body !== undefined) setBody(issue, body.body);
  issue.title = body.title ?? issue.title;
  issue.state_reason = body.state_reason ?? issue.state_reason;
  issue.updated_at = now();
}

export function refuseWhileNew(issue: Issue): void {
  if (issue.pull && issue.lag.pulls && issue.lag.pulls--)
    throw invalid('PullRequest', `Could not resolve to a node with the global id of '${nodeId(issue)}'.`);
}

function setLabels(repo: Repo, issue: Issue, labels: readonly Label[]): void {
  const names = labels.map((label) => (typeof label === 'string' ? label : label.name));
  for (const name of names) checkLength('name', name, 50);
  for (const name of names) repo.labels.add(name);
  issue.labels = [...new Set(names)];
  issue.updated_at = now();
}

export const issueRoutes = [
  route('GET /repos/{owner}/{repo}/issues', READ, (call) => {
    const { state, repo, query } = call;
    const wanted = repo.issues.filter(
      (issue) =>
        !(issue.lag.lists && issue.lag.lists--) &&
        inState(call, issue) &&
        (repo.hasIssues || issue.pull) &&
        (!query.creator || issue.user.login === query.creator) &&
        (query.labels?.split(',') ?? []).every((label) => issue.labels.includes(label)),
    );
    return page(call, ordered(call, wanted, 'desc'), (issue) => issueView(state, repo, issue));
  }),
  route<Edit>('POST /repos/{owner}/{repo}/issues', 'issues:write', ({ state, repo, caller, body }) => {
    if (!repo.hasIssues) throw new HttpError(410, 'Issues has been disabled in this repository.');
    const issue = openIssue(state, repo, caller.account, String(body.title), body.body);
    setLabels(repo, issue, body.labels ?? []);
    return created(issueView(state, repo, issue));
  }),
  route('GET /repos/{owner}/{repo}/issues/{issue_number}', READ, (call) =>
    ok(issueView(call.state, call.repo, issueOf(call))),
  ),
  route<Edit>('PATCH /repos/{owner}/{repo}/issues/{issue_number}', WRITE, (call) => {
    edit(call, issueOf(call));
    return ok(issueView(call.state, call.repo, issueOf(call)));
  }),
  route('GET /repos/{owner}/{repo}/issues/{issue_number}/events', READ, (call) => page(call, issueOf(call).events)),
  route('GET /repos/{owner}/{repo}/labels', READ, (call) => page(call, [...call.repo.labels], labelView)),
  route('GET /repos/{owner}/{repo}/issues/{issue_number}/labels', READ, (call) =>
    page(call, issueOf(call).labels, labelView),
  ),
  route<Edit>('POST /repos/{owner}/{repo}/issues/{issue_number}/labels', WRITE, (call) => {
    const issue = issueOf(call);
    authorizeEdit(call.caller, call.repo);
    refuseWhileNew(issue);
    setLabels(call.repo, issue, [...issue.labels, ...(call.body.labels ?? [])]);
    return ok(issue.labels.map(labelView));
  }),
  route<{ assignees?: string[] }>('POST /repos/{owner}/{repo}/issues/{issue_number}/assignees', WRITE, (call) => {
    const { state, repo, caller, body } = call;
    const issue = issueOf(call);
    authorizeEdit(caller, repo);
    refuseWhileNew(issue);
    // Those without access are passed over without a word.
    const accounts = (body.assignees ?? []).flatMap((login) => state.accounts.get(login.toLowerCase()) ?? []);
    const allowed = accounts.filter(({ login }) => login in repo.collaborators);
    issue.assignees = [...new Set([...issue.assignees, ...allowed])].slice(0, 10);
    issue.updated_at = now();
    return created(issueView(state, repo, issue));
  }),
  route('DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels/{name}', WRITE, (call) => {
    const issue = issueOf(call);
    authorizeEdit(call.caller, call.repo);
    const name = found(issue.labels.find((label) => label === call.param('name')));
    setLabels(
      call.repo,
      issue,
      issue.labels.filter((label) => label !== name),
    );
    return ok(issue.labels.map(labelView));
  }),
];
