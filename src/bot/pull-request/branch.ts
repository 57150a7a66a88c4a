import { type Commit, createCommit, createTree, moveBranch, type NewFile } from '../../github/commits.js';
import { counted } from '../../report/plain-text.js';
import type { MigrationState } from './state.js';
import { branchOf, type Task } from './task.js';

/**
 * Our commit proves itself: its trailer names its own tree and parent, so amending, rebasing or building on it
 * no longer matches. A login could not tell, as a token acts under its owner's name.
 */
function commitTrailer(tree: string, base: string): string {
  return `Sdkshift-Proof: v1 tree=${tree} base=${base}`;
}

export function isOurCommit({ message, tree, parents: [base, ...others] }: Commit): boolean {
  return base !== undefined && others.length === 0 && message.split(/\r?\n/).includes(commitTrailer(tree, base));
}

/** Puts `files` on the branch as one commit on the base, and returns that commit. */
export async function updateBranch(
  task: Task,
  { branch }: MigrationState,
  files: readonly NewFile[],
  title: string,
): Promise<string> {
  const { repository, base, migration } = task;
  const tree = await createTree(repository, base, files);
  if (branch?.ours && branch.commit.tree === tree && branch.commit.parents[0] === base) return branch.head;

  const summary = `Written by the ${migration.id} migration of sdkshift, in ${counted(files.length, 'file')}.`;
  const commit = await createCommit(repository, base, tree, [title, summary, commitTrailer(tree, base)].join('\n\n'));
  await moveBranch(repository, branchOf(migration), { from: branch?.head, to: commit });
  return commit;
}
