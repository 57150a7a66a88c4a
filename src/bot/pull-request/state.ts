import { branchHead, pushTime } from '../../github/branches.js';
import { type Commit, getCommit, isAncestor, recentCommits } from '../../github/commits.js';
import { findPull, getPull, type Pull } from '../../github/pulls.js';
import type { OwnItem } from '../own-items.js';
import { configuredBranch, usableBranch } from './branch-name.js';
import type { Command } from './commands.js';
import type { Situation } from './decide.js';
import { isFromNewerRelease, readMarker } from './marker.js';
import { isOurCommit } from './proof.js';
import type { Task } from './task.js';

/** What GitHub shows of one migration. */
export interface MigrationState {
  readonly branchName: string;
  readonly pull?: Pull & NonNullable<Situation['pull']>;
  readonly branch?: NonNullable<Situation['branch']> & {
    readonly ourCommit?: Commit;
    /** When its head was pushed. It is read only where `recreate` would drop a person's commits. */
    readonly pushedAt?: string;
  };
  readonly issue?: OwnItem & NonNullable<Situation['issue']>;
}

const maxBotCommits = 20;

export async function readMigrationState(
  task: Task,
  own: readonly OwnItem[],
  command?: Command,
): Promise<MigrationState> {
  const { repository, migration, base } = task;
  const { pull, branchName } = await findPullAndBranch(task, own);
  const head = await branchHead(repository, branchName);
  const ourCommit = head ? await ourCommitAt(task, head) : undefined;
  const madeFrom = pull?.state === 'open' ? ourCommit?.parents[0] : undefined;
  const orphaned = madeFrom !== undefined && !(await isAncestor(repository, madeFrom, base));
  const mayDrop = head && !ourCommit && command?.request === 'recreate';
  const pushedAt = mayDrop ? await pushTime(repository, branchName, head) : undefined;
  const issue = own.find(({ marker }) => marker.kind === 'blocked' && marker.migration === migration.id);
  return {
    branchName,
    pull: pull && {
      ...pull,
      marker: readMarker(pull.body),
      fromNewerRelease: isFromNewerRelease(pull.body),
      retargeted: pull.baseBranch !== repository.defaultBranch,
    },
    branch: head ? { head, ourCommit, orphaned, pushedAt } : undefined,
    issue: issue && { ...issue, fromNewerRelease: isFromNewerRelease(issue.body) },
  };
}

/** An open pull request keeps its branch, and a closed one its meaning, when new branches get another name. */
async function findPullAndBranch(
  task: Task,
  own: readonly OwnItem[],
): Promise<{ readonly pull?: Pull; readonly branchName: string }> {
  const { repository, migration } = task;
  const configured = await findPull(repository, configuredBranch(task));
  if (configured?.state === 'open') return { pull: configured, branchName: configured.headBranch };

  const usable = await usableBranch(task);
  const found = [configured, usable === configuredBranch(task) ? undefined : await findPull(repository, usable)];
  const marked = own.filter(({ marker }) => marker.kind === 'pull' && marker.migration === migration.id);
  const latest = marked.find(({ state }) => state === 'open') ?? marked[0];
  if (latest && !found.some((pull) => pull?.number === latest.number))
    found.push(await getPull(repository, latest.number));

  const pulls = found
    .flatMap((pull) => (pull && !pull.fromFork && pull.headBranch.endsWith(migration.id) ? [pull] : []))
    .sort((a, b) => b.number - a.number);
  const open = pulls.find(({ state }) => state === 'open');
  return { pull: open ?? pulls[0], branchName: open?.headBranch ?? usable };
}

/** Our commit, if the branch holds nothing else but the commits of accounts that the config lets us drop. */
async function ourCommitAt({ repository, config }: Task, head: string): Promise<Commit | undefined> {
  const top = await getCommit(repository, head);
  if (isOurCommit(top)) return top;
  if (config.dropCommitsBy.length === 0) return undefined;

  const droppable = new Set<string | undefined>(config.dropCommitsBy.map((login) => login.toLowerCase()));
  const recent = new Map((await recentCommits(repository, head, maxBotCommits)).map((commit) => [commit.sha, commit]));
  for (let commit = recent.get(head); commit; commit = recent.get(commit.parents.join())) {
    if (isOurCommit(commit)) return commit;
    if (!commit.makers.every((login) => droppable.has(login?.toLowerCase()))) return undefined;
  }
  return undefined;
}
