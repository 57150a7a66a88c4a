import { moveBranch } from '../../github/branches.js';
import { createCommit, createTree, type NewFile } from '../../github/commits.js';
import { counted } from '../../report/plain-text.js';
import { provenMessage } from './proof.js';
import type { MigrationState } from './state.js';
import type { Task } from './task.js';

/** Puts `files` on the branch as one commit on the base. `head` differs from `commit` where a bot has built on it. */
export async function updateBranch(
  task: Task,
  { branch, branchName }: MigrationState,
  files: readonly NewFile[],
  title: string,
): Promise<{ readonly commit: string; readonly head: string }> {
  const { repository, base, config } = task;
  const tree = await createTree(repository, base, files);
  const ours = branch?.ourCommit;
  const isSignedAsAsked = ours?.message.includes('\nSigned-off-by: ') === config.signOff;
  if (branch && ours?.tree === tree && ours.parents[0] === base && isSignedAsAsked) {
    return { commit: ours.sha, head: branch.head };
  }

  const sha = await commitMigration(task, tree, files, title);
  await moveBranch(repository, branchName, { from: branch?.head, to: sha });
  return { commit: sha, head: sha };
}

/** Our commit: `tree`, which is the base with `files`, on the base. */
export function commitMigration(task: Task, tree: string, files: readonly NewFile[], title: string): Promise<string> {
  const { base, migration } = task;
  const text = `${title}\n\nWritten by the ${migration.id} migration of sdkshift, in ${counted(files.length, 'file')}.`;
  return commitAsConfigured(task, [base], tree, (signer) => provenMessage(tree, base, text, signer));
}

export async function commitAsConfigured(
  { repository, config }: Task,
  parents: readonly string[],
  tree: string,
  messageFor: (signer?: string) => string,
): Promise<string> {
  const plain = await createCommit(repository, parents, tree, messageFor());
  // A sign-off must name the author as GitHub does, and only a commit shows how that is.
  return (config.signOff ? await createCommit(repository, parents, tree, messageFor(plain.author)) : plain).sha;
}
