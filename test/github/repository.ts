// What a test does to one repository, and sees of it. Nothing here shows in the request log or sends a webhook.
import { mergeTree } from './git/history.js';
import { readCommit, readLeaves, readObject, writeCommit } from './git/objects.js';
import { deleteRef, git, listRefs, readRef, resolveCommit, writeRef } from './git/store.js';
import { found } from './http.js';
import { followBranches, mergePull, type NewPull, openPull, setState, signatureOf } from './pull-life.js';
import { addCheckRun } from './routes/checks.js';
import { addStatus } from './routes/ci.js';
import { addComment } from './routes/comments.js';
import { addRepo, commitFiles, type Files, PERSON } from './seed.js';
import { accountOf, fullName, isPull, type Repo, type State, setBody } from './state.js';

export interface Push {
  files: Files;
  /** The default branch, unless given. A new one starts from the default branch. */
  branch?: string;
  /** The parent, when it is not the branch's tip: a force push. */
  from?: string;
  message?: string;
  by?: string;
}

export type LocalRepository = ReturnType<typeof localRepository>;

export function localRepository(state: State, repo: Repo) {
  const person = (login = PERSON) => accountOf(state, login);
  const issue = (number: number) => found(repo.issues[number - 1]);
  const pull = (number: number) => found(repo.issues.filter(isPull).find((each) => each.number === number));
  const tip = (ref = 'HEAD') => found(resolveCommit(repo.dir, ref));

  return {
    /** Its settings and records, to read or change: `archived`, `installed`, `checkRuns`, … */
    data: repo,
    issue,
    pull,
    pulls: () => repo.issues.filter(isPull),
    issues: () => repo.issues.filter((each) => !each.pull),
    branches: () => listRefs(repo.dir).flatMap((ref) => /^refs\/heads\/(.*)/.exec(ref)?.[1] ?? []),
    head: (ref = 'HEAD') => resolveCommit(repo.dir, ref),
    commit: (ref?: string) => readCommit(repo.dir, tip(ref)),
    /** Runs git in the bare repository. */
    git: (...args: string[]) => git(repo.dir, ...args),

    files(ref?: string): Record<string, string> {
      const leaves = [...readLeaves(repo.dir, readCommit(repo.dir, tip(ref)).tree)];
      return Object.fromEntries(
        leaves.map(([path, { sha }]) => [path, readObject(repo.dir, 'blob', sha)?.toString() ?? '']),
      );
    },
    push({ files, branch = repo.defaultBranch, from, message = 'Change files', by }: Push): string {
      const ref = `refs/heads/${branch}`;
      const parent = from ? tip(from) : (readRef(repo.dir, ref) ?? resolveCommit(repo.dir, 'HEAD'));
      const sha = commitFiles(repo, parent, files, message, person(by));
      writeRef(repo.dir, ref, sha);
      followBranches(state, repo, person(by));
      return sha;
    },
    /** The button "Update branch". Undefined on a conflict. */
    updateBranch(branch: string): string | undefined {
      const tree = mergeTree(repo.dir, tip(branch), tip());
      if (!tree) return undefined;
      const author = signatureOf(person());
      const sha = writeCommit(repo.dir, {
        tree,
        parents: [tip(branch), tip()],
        author,
        committer: author,
        message: 'Merge',
      });
      writeRef(repo.dir, `refs/heads/${branch}`, sha);
      followBranches(state, repo, person());
      return sha;
    },
    deleteBranch(branch: string): void {
      deleteRef(repo.dir, `refs/heads/${branch}`);
      followBranches(state, repo, person());
    },
    /** Returns the fork's full name. The app is not installed on it. */
    fork(owner: string): string {
      const name = `${person(owner).login}/${repo.name}`;
      const fork = addRepo(state, name, { fork: true, installed: false, defaultBranch: repo.defaultBranch }, repo);
      writeRef(fork.dir, `refs/heads/${repo.defaultBranch}`, tip());
      return fullName(fork);
    },
    remove(): void {
      state.repos = state.repos.filter((other) => other !== repo);
    },
    openPull: ({ by, ...input }: Partial<NewPull> & { head: string; by?: string }) =>
      openPull(state, repo, person(by), { title: 'Change files', base: repo.defaultBranch, ...input }),
    /** A new run of a workflow on a commit. `job` reports one of its jobs, as still running if it has no conclusion. */
    workflow(ref: string, { path = 'ci.yml', event = 'push', status = 'completed' } = {}) {
      const workflow_id = repo.workflowRuns.find((run) => run.path === path)?.workflow_id ?? ++state.lastId;
      const ids = { id: ++state.lastId, check_suite_id: ++state.lastId, workflow_id };
      const run = { ...ids, path, event, status, head_sha: tip(ref), run_attempt: 1 };
      repo.workflowRuns.push(run);
      const app = { id: person('github-actions[bot]').id, slug: 'github-actions' };
      const common = { app, head_sha: run.head_sha, check_suite: { id: run.check_suite_id } };
      return {
        run,
        job: (name: string, conclusion?: string) => addCheckRun(state, repo, { ...common, name }, { conclusion }),
      };
    },
    status: (ref: string, context: string, result: string, target_url: string | null = null) =>
      addStatus(state, repo, person(), tip(ref), { context, state: result, target_url }),
    comment: (number: number, body: string, by?: string) => addComment(state, issue(number), person(by), body),
    editBody(number: number, change: (body: string) => string): void {
      setBody(issue(number), change(issue(number).body ?? ''));
    },
    close: (number: number, by?: string) => setState(state, repo, issue(number), 'closed', person(by)),
    reopen: (number: number, by?: string) => setState(state, repo, issue(number), 'open', person(by)),
    merge: (number: number, method?: string) => mergePull(state, repo, pull(number), person(), method),
  };
}
