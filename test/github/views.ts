// The JSON that GitHub gives for each resource, in REST replies and webhooks alike.
import { readCommit } from './git/objects.js';
import {
  type Account,
  type Comment,
  fullName,
  type Installation,
  type Issue,
  type PullIssue,
  type Repo,
  type State,
} from './state.js';

const htmlUrl = (state: State, repo: Repo): string => `${state.url}/${fullName(repo)}`;
const apiUrl = (state: State, repo: Repo): string => `${state.url}/repos/${fullName(repo)}`;
const issueUrl = (state: State, repo: Repo, issue: Issue): string =>
  `${htmlUrl(state, repo)}/${issue.pull ? 'pull' : 'issues'}/${issue.number}`;

export const nodeId = (issue: Issue): string => `${issue.pull ? 'PR' : 'I'}_${issue.id}`;
export const labelView = (name: string) => ({ name, color: 'ededed', default: false, description: null });

export const selectionOf = ({ repos }: State, owner: Account): string =>
  repos.every((repo) => repo.owner !== owner || repo.installed) ? 'all' : 'selected';

export function installationView(state: State, { id, account, permissions, suspended }: Installation) {
  return {
    id,
    account,
    permissions,
    app_id: state.app.id,
    app_slug: state.app.slug,
    events: state.app.events,
    target_id: account.id,
    target_type: account.type,
    repository_selection: selectionOf(state, account),
    suspended_at: suspended ? '2026-01-01T00:00:00Z' : null,
  };
}

/** All that an installation webhook says of a repository. */
export function repoStub(repo: Repo) {
  return { id: repo.id, name: repo.name, full_name: fullName(repo), private: repo.private };
}

export function repoView(state: State, repo: Repo) {
  return {
    ...repoStub(repo),
    owner: repo.owner,
    visibility: repo.private ? 'private' : 'public',
    fork: repo.fork,
    archived: repo.archived,
    disabled: repo.disabled,
    node_id: `R_${repo.id}`,
    has_issues: repo.hasIssues,
    has_pull_requests: repo.hasPulls,
    allow_auto_merge: repo.allowAutoMerge,
    allow_squash_merge: repo.allowSquash,
    topics: repo.topics,
    default_branch: repo.defaultBranch,
    open_issues_count: repo.issues.filter((issue) => issue.state === 'open').length,
    pushed_at: repo.pushedAt,
    updated_at: repo.pushedAt,
    url: apiUrl(state, repo),
    html_url: htmlUrl(state, repo),
    clone_url: `${htmlUrl(state, repo)}.git`,
  };
}

export function gitCommitView(state: State, repo: Repo, sha: string) {
  const { tree, parents, ...commit } = readCommit(repo.dir, sha);
  const verified = repo.verified.has(sha);
  return {
    ...commit,
    sha,
    tree: { sha: tree },
    parents: parents.map((sha) => ({ sha })),
    verification: { verified, reason: verified ? 'valid' : 'unsigned' },
    html_url: `${htmlUrl(state, repo)}/commit/${sha}`,
  };
}

export function commitView(state: State, repo: Repo, sha: string) {
  const { parents, html_url, sha: _sha, ...commit } = gitCommitView(state, repo, sha);
  const account = (email: string): Account | null =>
    state.accounts.get(email.replace(/^\d+\+|@.*/g, '').toLowerCase()) ?? null;
  return {
    sha,
    commit,
    parents,
    html_url,
    author: account(commit.author.email),
    committer: account(commit.committer.email),
  };
}

function conversation(state: State, repo: Repo, issue: Issue) {
  const { id, number, title, body, user, created_at, updated_at, closed_at } = issue;
  return {
    ...{ id, number, title, body, user, created_at, updated_at, closed_at },
    state: issue.state,
    node_id: nodeId(issue),
    locked: false,
    labels: issue.labels.map(labelView),
    assignees: issue.assignees,
    html_url: issueUrl(state, repo, issue),
  };
}

export function issueView(state: State, repo: Repo, issue: Issue) {
  const { pull, state_reason, closed_by } = issue;
  const url = `${apiUrl(state, repo)}/pulls/${issue.number}`;
  return {
    ...conversation(state, repo, issue),
    state_reason,
    closed_by,
    comments: issue.comments.length,
    ...(pull && { draft: pull.draft, pull_request: { url, merged_at: pull.merge?.at ?? null } }),
  };
}

/** As lists show it: without `merged`, `mergeable` and the counts. */
export function pullView(state: State, repo: Repo, issue: PullIssue) {
  const { head, base, draft, merge, reviewers, teams } = issue.pull;
  const side = (owner: Repo, { ref, sha }: { ref: string; sha: string }) => ({
    ref,
    sha,
    label: `${owner.owner.login}:${ref}`,
    user: owner.owner,
    repo: state.repos.includes(owner) ? repoView(state, owner) : null,
  });
  return {
    ...conversation(state, repo, issue),
    url: `${apiUrl(state, repo)}/pulls/${issue.number}`,
    draft,
    auto_merge: issue.pull.autoMerge ?? null,
    head: side(head.repo, head),
    base: side(repo, base),
    merged_at: merge?.at ?? null,
    merge_commit_sha: merge?.sha ?? null,
    requested_reviewers: reviewers,
    requested_teams: teams.map((slug) => ({ slug })),
  };
}

export function commentView(state: State, repo: Repo, issue: Issue, { reactions, ...comment }: Comment) {
  const counts: Record<string, number> = { total_count: reactions.length };
  for (const kind of ['+1', '-1', 'laugh', 'confused', 'heart', 'hooray', 'rocket', 'eyes']) {
    counts[kind] = reactions.filter(({ content }) => content === kind).length;
  }
  return {
    ...comment,
    reactions: counts,
    issue_url: `${apiUrl(state, repo)}/issues/${issue.number}`,
    html_url: `${issueUrl(state, repo, issue)}#issuecomment-${comment.id}`,
  };
}
