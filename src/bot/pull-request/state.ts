import { branchHead, type Commit, getCommit, isAncestor } from '../../github/commits.js';
import { type Issue, listOwnIssues } from '../../github/issues.js';
import { findPull, type Pull } from '../../github/pulls.js';
import type { Repository } from '../../github/repositories.js';
import { isOurCommit } from './branch.js';
import type { Situation } from './decide.js';
import { isFromNewerRelease, type Marker, readMarker } from './marker.js';
import { branchOf, type Task } from './task.js';

export interface OwnItem extends Issue {
  readonly marker: Marker;
}

/** What GitHub shows of one migration. */
export interface MigrationState {
  readonly pull?: Pull & NonNullable<Situation['pull']>;
  readonly branch?: NonNullable<Situation['branch']> & { readonly commit: Commit };
  readonly issue?: OwnItem & NonNullable<Situation['issue']>;
}

/** Our pull requests and issues, newest first. */
export async function listOwnItems(repository: Repository): Promise<OwnItem[]> {
  return (await listOwnIssues(repository)).flatMap((issue) => {
    const marker = readMarker(issue.body);
    return marker ? [{ ...issue, marker }] : [];
  });
}

export async function readMigrationState(
  { repository, migration, base }: Task,
  own: readonly OwnItem[],
): Promise<MigrationState> {
  const pull = await findPull(repository, branchOf(migration));
  const head = await branchHead(repository, branchOf(migration));
  const commit = head ? await getCommit(repository, head) : undefined;
  const ours = commit !== undefined && isOurCommit(commit);
  const madeFrom = ours && pull?.state === 'open' ? commit.parents[0] : undefined;
  const orphaned = madeFrom !== undefined && !(await isAncestor(repository, madeFrom, base));
  const issue = own.find(({ marker }) => marker.kind === 'blocked' && marker.migration === migration.id);
  return {
    pull: pull && {
      ...pull,
      marker: readMarker(pull.body),
      fromNewerRelease: isFromNewerRelease(pull.body),
      retargeted: pull.baseBranch !== repository.defaultBranch,
    },
    branch: commit && { head: commit.sha, commit, ours, orphaned },
    issue: issue && { ...issue, fromNewerRelease: isFromNewerRelease(issue.body) },
  };
}
