// Everything the local GitHub knows, apart from git. Tests may change it directly.
import type { KeyObject } from 'node:crypto';

export type Permissions = Record<string, 'read' | 'write'>;
export type Role = 'admin' | 'maintain' | 'write' | 'triage' | 'read' | 'none';

export interface Account {
  id: number;
  login: string;
  type: 'User' | 'Organization' | 'Bot';
}

export interface Installation {
  id: number;
  account: Account;
  permissions: Permissions;
  suspended: boolean;
}

export type Caller =
  | { kind: 'app'; account: Account }
  | { kind: 'user'; account: Account }
  | {
      kind: 'installation';
      account: Account;
      installation: Installation;
      permissions: Permissions;
      repoIds?: number[];
      expires: number;
      /** How many more requests are refused, as the token is new. */
      lag?: number;
    };

export interface RepoSettings {
  private: boolean;
  archived: boolean;
  disabled: boolean;
  fork: boolean;
  /** Whether the owner's installation covers it. */
  installed: boolean;
  hasIssues: boolean;
  hasPulls: boolean;
  /** The setting "Allow GitHub Actions to create and approve pull requests". */
  actionsMayOpenPulls: boolean;
  /** Whether the owner's plan has draft pull requests. */
  drafts: boolean;
  allowAutoMerge: boolean;
  allowSquash: boolean;
  /** Whether a rule of the default branch asks for an approval. None is ever given, so auto-merge then waits. */
  requiresApproval: boolean;
  topics: string[];
  defaultBranch: string;
  collaborators: Record<string, Role>;
  /** Branch rules, each with the names that it covers. */
  rules: { noCreation?: RegExp; noForcePush?: RegExp; signOff?: RegExp };
  /** Entries after which a recursive tree is truncated. */
  treeLimit: number;
}

export interface Repo extends RepoSettings {
  id: number;
  owner: Account;
  name: string;
  /** The bare repository. */
  dir: string;
  pushedAt: string;
  /** Each move of a branch, oldest first. */
  activity: Activity[];
  /** Pull requests too, as on GitHub. */
  issues: Issue[];
  labels: Set<string>;
  checkRuns: CheckRun[];
  statuses: Status[];
  workflowRuns: WorkflowRun[];
  verified: Set<string>;
}

export interface Activity {
  ref: string;
  before: string;
  after: string;
  timestamp: string;
  actor: Account;
}

export interface Authored {
  id: number;
  user: Account;
  created_at: string;
  updated_at: string;
}

export interface Issue extends Authored {
  number: number;
  title: string;
  body: string | null;
  /** The body as it was made and after each edit, oldest first. */
  versions: string[];
  /** How many more lists of issues leave it out, and how many more calls do not know it as a pull request. */
  lag: { lists: number; pulls: number };
  state: 'open' | 'closed';
  state_reason: string | null;
  closed_at: string | null;
  closed_by: Account | null;
  labels: string[];
  assignees: Account[];
  comments: Comment[];
  events: { id: number; event: string; actor: Account; created_at: string }[];
  pull?: Pull;
}

export interface Comment extends Authored {
  body: string;
  reactions: (Authored & { content: string })[];
}

export interface Pull {
  head: { repo: Repo; ref: string; sha: string };
  base: { ref: string; sha: string };
  draft: boolean;
  autoMerge?: { enabled_by: Account; merge_method: string };
  merge?: { sha: string; at: string; by: Account };
  reviewers: Account[];
  teams: string[];
  reviews: Review[];
  comments: ReviewComment[];
}

export type PullIssue = Issue & { pull: Pull };

export interface Review extends Authored {
  body: string;
  state: string;
  commit_id: string;
}

export interface Placement {
  path: string;
  body: string;
  line?: number;
  side?: string;
  start_line?: number;
  start_side?: string;
}

export interface ReviewComment extends Authored, Placement {
  pull_request_review_id: number;
  original_commit_id: string;
}

export interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  annotation_level: string;
  message: string;
  title?: string;
}

export interface CheckRun {
  id: number;
  name: string;
  head_sha: string;
  external_id: string;
  status: string;
  conclusion: string | null;
  output: { title?: string; summary?: string; text?: string };
  annotations: Annotation[];
  app: { id: number; slug: string };
  /** One for each app and commit, but for Actions, which has one for each run of a workflow. */
  check_suite: { id: number };
  html_url: string;
}

export interface Status extends Authored {
  sha: string;
  context: string;
  state: string;
  target_url: string | null;
  description: string | null;
}

export interface WorkflowRun {
  id: number;
  workflow_id: number;
  path: string;
  event: string;
  head_sha: string;
  status: string;
  run_attempt: number;
  check_suite_id: number;
}

export interface AppManifest {
  default_permissions: Permissions;
  default_events: string[];
  redirect_url: string;
}

export interface ServedRequest {
  method: string;
  /** Decoded, without the query. */
  path: string;
  status: number;
  /** The name of a GraphQL mutation. */
  mutation?: string;
}

export interface State {
  url: string;
  root: string;
  lastId: number;
  app: { id: number; slug: string; publicKey: KeyObject; permissions: Permissions; events: string[] };
  /** By the code that GitHub's form gave: the manifests that a person has confirmed, with the new app's secrets. */
  registrations: Map<string, { manifest: AppManifest; pem: string; webhook_secret: string }>;
  accounts: Map<string, Account>;
  installations: Installation[];
  repos: Repo[];
  tokens: Map<string, Caller>;
  requests: ServedRequest[];
  /** Each `X-GitHub-Api-Version` that a request has named, with undefined for none. */
  apiVersions: Set<string | undefined>;
  /** For how many uses a new token, issue or pull request is not yet known everywhere. */
  lag: { tokens: number; lists: number; pulls: number };
  /** In seconds. */
  latest: { push: number; comment: number };
  /** The repository of each clone, fetch and ls-remote. */
  clones: string[];
}

export const now = (): string => new Date().toISOString().replace(/\.\d+/, '');

/** GitHub's times are whole seconds. A test pushes and comments faster than a person can, so the clock runs ahead. */
export function timeOf({ latest }: State, event: 'push' | 'comment'): string {
  const other = latest[event === 'push' ? 'comment' : 'push'];
  latest[event] = Math.max(Math.floor(Date.now() / 1000), other + 1, latest[event]);
  return new Date(latest[event] * 1000).toISOString().replace('.000', '');
}

export function setBody(issue: Issue, body: string): void {
  if (body !== issue.versions.at(-1)) issue.versions.push(body);
  Object.assign(issue, { body: body || null, updated_at: now() });
}

export const NO_COMMIT = '0'.repeat(40);
export const fullName = (repo: Repo): string => `${repo.owner.login}/${repo.name}`;
export const isPull = (issue: Issue): issue is PullIssue => issue.pull !== undefined;

export function authored(state: State, user: Account): Authored {
  return { id: ++state.lastId, user, created_at: now(), updated_at: now() };
}

/** Finds the account, or makes it. */
export function accountOf(state: State, login: string, type: Account['type'] = 'User'): Account {
  const account = state.accounts.get(login.toLowerCase()) ?? {
    id: ++state.lastId,
    login,
    type: login.endsWith('[bot]') ? 'Bot' : type,
  };
  state.accounts.set(login.toLowerCase(), account);
  return account;
}
