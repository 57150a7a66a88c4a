import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Entry, readCommit, readLeaves, writeCommit, writeObject, writeTree } from './git/objects.js';
import { createStore, writeRef } from './git/store.js';
import { signatureOf } from './pull-life.js';
import { type Account, accountOf, now, type Repo, type RepoSettings, type State } from './state.js';

/** Content by path. `null` deletes; `mode` is git's: 100755 for a program, 120000 for a link. */
export type Files = Record<string, string | Buffer | { content: string | Buffer; mode: string } | null>;

export interface RepoSeed extends Partial<RepoSettings> {
  /** Without any, the repository is empty. */
  files?: Files;
  /** The subjects of its history, oldest first. */
  subjects?: string[];
}

export interface Seed {
  /** By `owner/name`. The first owner's installation has id 1. */
  repos: Record<string, RepoSeed>;
  /** The owners that are people. The rest are organisations. */
  users?: string[];
}

/** Who `GITHUB_TOKEN` and `USER_TOKEN` belong to. Both can write to every repository. */
export const OPERATOR = 'operator';
export const PERSON = 'maintainer';

export function addRepo(
  state: State,
  name: string,
  { files = {}, subjects = ['Initial commit'], ...settings }: RepoSeed,
  parent?: Repo,
): Repo {
  const [login = '', shortName = ''] = name.split('/');
  const owner = accountOf(state, login, 'Organization');
  const id = ++state.lastId;
  const repo: Repo = {
    ...{
      private: false,
      archived: false,
      disabled: false,
      fork: false,
      installed: true,
      hasIssues: true,
      hasPulls: true,
      actionsMayOpenPulls: true,
      drafts: true,
      allowAutoMerge: false,
      allowSquash: true,
      requiresApproval: false,
    },
    ...{ topics: [], defaultBranch: 'main', rules: {}, treeLimit: 100_000 },
    ...settings,
    collaborators: { [OPERATOR]: 'write', [PERSON]: 'write', ...settings.collaborators },
    ...{ id, owner, name: shortName, dir: join(state.root, `${id}.git`), pushedAt: now(), activity: [] },
    ...{ issues: [], labels: new Set(), checkRuns: [], statuses: [], workflowRuns: [], verified: new Set() },
  };
  state.repos.push(repo);
  for (const login of Object.keys(repo.collaborators)) accountOf(state, login);
  if (repo.installed && !state.installations.some(({ account }) => account === owner)) {
    const id = (state.installations.at(-1)?.id ?? 0) + 1;
    state.installations.push({ id, account: owner, permissions: { ...state.app.permissions }, suspended: false });
  }

  createStore(repo.dir, repo.defaultBranch, parent?.dir);
  let tip: string | undefined;
  for (const subject of Object.keys(files).length > 0 ? subjects : []) {
    tip = commitFiles(repo, tip, files, subject, accountOf(state, PERSON));
    writeRef(repo.dir, `refs/heads/${repo.defaultBranch}`, tip);
  }
  return repo;
}

export function commitFiles(
  { dir }: Repo,
  parent: string | undefined,
  files: Files,
  message: string,
  by: Account,
): string {
  const leaves = parent ? readLeaves(dir, readCommit(dir, parent).tree) : new Map<string, Entry>();
  for (const [path, file] of Object.entries(files)) {
    if (file === null) {
      leaves.delete(path);
      continue;
    }
    const plain = typeof file === 'string' || Buffer.isBuffer(file);
    const { content, mode } = plain ? { content: file, mode: leaves.get(path)?.mode ?? '100644' } : file;
    leaves.set(path, { mode, sha: writeObject(dir, 'blob', content) });
  }
  const author = signatureOf(by);
  return writeCommit(dir, {
    tree: writeTree(dir, leaves),
    parents: parent ? [parent] : [],
    author,
    committer: author,
    message,
  });
}

/** The given paths of a folder, or all of it but `.git` and `node_modules`. Links are kept as links. */
export function readFolder(dir: string, paths = listFolder(dir)): Files {
  const files: Files = {};
  for (const path of paths) {
    const file = join(dir, path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) files[path] = { mode: '120000', content: readlinkSync(file) };
    else if (stats?.isFile())
      files[path] = stats.mode & 0o100 ? { mode: '100755', content: readFileSync(file) } : readFileSync(file);
  }
  return files;
}

function listFolder(dir: string): string[] {
  return readdirSync(dir, { withFileTypes: true })
    .filter(({ name }) => name !== '.git' && name !== 'node_modules')
    .flatMap((entry) =>
      entry.isDirectory() ? listFolder(join(dir, entry.name)).map((path) => `${entry.name}/${path}`) : entry.name,
    );
}

/** Each folder `dir/OWNER/REPO` as a repository. */
export function readSeed(dir: string): Seed {
  const folders = (parent: string): string[] =>
    readdirSync(parent, { withFileTypes: true })
      .filter((entry) => !entry.isFile() && entry.name !== '.git')
      .map(({ name }) => name)
      .sort();
  const names = folders(dir).flatMap((owner) => folders(join(dir, owner)).map((name) => `${owner}/${name}`));
  return { repos: Object.fromEntries(names.map((name) => [name, { files: readFolder(join(dir, name)) }])) };
}
