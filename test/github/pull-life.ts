// What happens to issues and pull requests, whether a route, a push or a test asks for it.
import { listCommits, mergeBase, mergeTree } from './git/history.js';
import { type Signature, writeCommit } from './git/objects.js';
import { listRefs, readRef, writeRef } from './git/store.js';
import { checkLength, HttpError, invalid } from './http.js';
import {
  type Account,
  authored,
  type Issue,
  isPull,
  NO_COMMIT,
  now,
  type PullIssue,
  type Repo,
  type State,
  timeOf,
} from './state.js';

export interface NewPull {
  title?: string;
  body?: string;
  /** A branch, or `owner:branch`. */
  head: string;
  base: string;
  draft?: boolean;
}

export const signatureOf = ({ id, login }: Account): Signature => ({
  name: login,
  email: `${id}+${login}@users.noreply.example`,
  date: now(),
});

export function openIssue(state: State, repo: Repo, by: Account, title = '', body?: string): Issue {
  if (!title.trim()) throw invalid('Issue', "title can't be blank");
  checkLength('title', title, 256);
  checkLength('body', body);
  const issue: Issue = {
    ...authored(state, by),
    number: repo.issues.length + 1,
    title,
    body: body || null,
    versions: [body ?? ''],
    lag: { lists: state.lag.lists, pulls: state.lag.pulls },
    state: 'open',
    state_reason: null,
    closed_at: null,
    closed_by: null,
    labels: [],
    assignees: [],
    comments: [],
    events: [],
  };
  repo.issues.push(issue);
  return issue;
}

export function openPull(state: State, repo: Repo, by: Account, input: NewPull): PullIssue {
  const [ref = '', owner = repo.owner.login] = input.head.split(':').reverse();
  const source = state.repos.find(
    (other) => other.name === repo.name && other.owner.login.toLowerCase() === owner.toLowerCase(),
  );
  const sha = source && readRef(source.dir, `refs/heads/${ref}`);
  const baseSha = readRef(repo.dir, `refs/heads/${input.base}`);
  if (!source || !sha) throw invalid('PullRequest', 'head is invalid');
  if (!baseSha) throw invalid('PullRequest', 'base is invalid');

  const pull = {
    head: { repo: source, ref, sha },
    base: { ref: input.base, sha: baseSha },
    draft: input.draft ?? false,
  };
  refuseSecond(repo, pull);
  const common = mergeBase(repo.dir, baseSha, sha);
  if (!common) throw invalid('PullRequest', `The ${ref} branch has no history in common with ${input.base}`);
  if (common === sha) throw invalid('PullRequest', `No commits between ${input.base} and ${ref}`);
  if (input.draft && !repo.drafts)
    throw invalid('PullRequest', 'Draft pull requests are not supported in this repository.');

  const issue = openIssue(state, repo, by, input.title, input.body);
  writeRef(repo.dir, `refs/pull/${issue.number}/head`, sha);
  return Object.assign(issue, { pull: { ...pull, reviewers: [], teams: [], reviews: [], comments: [] } });
}

function refuseSecond(repo: Repo, { head, base }: Pick<PullIssue['pull'], 'head' | 'base'>): void {
  const same = ({ pull }: PullIssue): boolean =>
    pull.head.repo === head.repo && pull.head.ref === head.ref && pull.base.ref === base.ref;
  if (openPulls(repo).some(same))
    throw invalid('PullRequest', `A pull request already exists for ${head.repo.owner.login}:${head.ref}.`);
}

const openPulls = (repo: Repo): PullIssue[] => repo.issues.filter(isPull).filter((issue) => issue.state === 'open');

export function setState(state: State, repo: Repo, issue: Issue, to: Issue['state'], by: Account): void {
  if (issue.state === to) return;
  const closing = to === 'closed';
  delete issue.pull?.autoMerge;
  if (!closing && issue.pull) {
    const { head, merge } = issue.pull;
    if (merge || readRef(head.repo.dir, `refs/heads/${head.ref}`) !== head.sha) {
      throw invalid(
        'PullRequest',
        `state cannot be changed. The ${head.ref} branch was merged, force-pushed or deleted.`,
      );
    }
    refuseSecond(repo, issue.pull);
  }
  Object.assign(issue, {
    state: to,
    updated_at: now(),
    closed_at: closing ? now() : null,
    closed_by: closing ? by : null,
  });
  issue.events.push({ id: ++state.lastId, event: closing ? 'closed' : 'reopened', actor: by, created_at: now() });
}

/** Call after any branch of `pushed` changes. A pull request whose branch is gone, or has nothing new, closes. */
export function followBranches(state: State, pushed: Repo, by: Account): void {
  pushed.pushedAt = now();
  recordActivity(state, pushed, by);
  for (const repo of state.repos.filter(({ name }) => name === pushed.name)) {
    for (const issue of openPulls(repo)) {
      const { head, base } = issue.pull;
      const sha = readRef(head.repo.dir, `refs/heads/${head.ref}`);
      if (head.repo !== pushed || sha === head.sha) continue;
      if (sha) {
        head.sha = sha;
        base.sha = baseTip(repo, issue);
        issue.updated_at = now();
        writeRef(repo.dir, `refs/pull/${issue.number}/head`, sha);
      }
      if (!sha || listCommits(repo.dir, sha, base.sha).length === 0) setState(state, repo, issue, 'closed', by);
    }
  }
}

function recordActivity(state: State, { dir, activity }: Repo, actor: Account): void {
  const known = new Map(activity.map(({ ref, after }) => [ref, after]));
  for (const ref of new Set([...known.keys(), ...listRefs(dir, 'refs/heads')])) {
    const [before, after] = [known.get(ref) ?? NO_COMMIT, readRef(dir, ref) ?? NO_COMMIT];
    if (before !== after) activity.push({ ref, before, after, actor, timestamp: timeOf(state, 'push') });
  }
}

/** `pull.base.sha` stays behind until the head moves, as on GitHub. This is where the base branch is now. */
export function baseTip(repo: Repo, { pull, state }: PullIssue): string {
  return (state === 'open' && readRef(repo.dir, `refs/heads/${pull.base.ref}`)) || pull.base.sha;
}

export function mergePull(state: State, repo: Repo, issue: PullIssue, by: Account, method = 'merge'): string {
  const { pull } = issue;
  const base = baseTip(repo, issue);
  const tree = mergeTree(repo.dir, base, pull.head.sha);
  if (pull.draft) throw new HttpError(405, 'Pull Request is still a draft');
  if (!tree || issue.state !== 'open') throw new HttpError(405, 'Pull Request is not mergeable');

  const parents = method === 'merge' ? [base, pull.head.sha] : [base];
  const author = signatureOf(by);
  const sha = writeCommit(repo.dir, {
    tree,
    parents,
    author,
    committer: author,
    message: `${issue.title} (#${issue.number})`,
  });
  writeRef(repo.dir, `refs/heads/${pull.base.ref}`, sha);
  pull.base.sha = base;
  pull.merge = { sha, at: now(), by };
  issue.events.push({ id: ++state.lastId, event: 'merged', actor: by, created_at: now() });
  setState(state, repo, issue, 'closed', by);
  followBranches(state, repo, by);
  return sha;
}
