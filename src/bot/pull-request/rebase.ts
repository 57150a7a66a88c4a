import { moveBranch } from '../../github/branches.js';
import { createBlob, createTree, divergence, editTree, type TreeEntry } from '../../github/commits.js';
import { BranchRefused } from '../../github/errors.js';
import type { Pull } from '../../github/pulls.js';
import { asCode, firstFew, shortened } from '../../report/plain-text.js';
import { UserError } from '../../user-error.js';
import { commitAsConfigured, commitMigration } from './branch.js';
import { type CarriedOver, ourLatestCommit, withCarriedOver } from './carry-over.js';
import { baseOf } from './pull-base.js';
import { runMigration } from './run-migration.js';
import type { Task } from './task.js';
import { titleOf } from './title.js';
import { isBesideWorkflows } from './workflow-files.js';

const filesNamed = 50;

interface Upload {
  readonly tree: string;
  readonly from: string;
  readonly entries: readonly TreeEntry[];
  /** What neither side holds. */
  readonly blobs: readonly Buffer[];
}

/**
 * Brings a branch that holds a person's commits up to date: our commit is made anew on the base, and merged into it. The
 * branch only moves forward, so their commits stay as they are. Returns why nothing was changed, if it could not be.
 */
export async function rebaseBranch(visited: Task, pull: Pull, head: string): Promise<string | undefined> {
  const task = { ...visited, base: await baseOf(visited, pull) };
  const { repository, base } = task;
  const diverged = await divergence(repository, base, head);
  if (!diverged) return 'This branch shares no history with its base, so nothing was changed.';
  if (ourLatestCommit(task, diverged)?.parents[0] === base) return undefined;

  const run = await runMigration(task);
  if (run.result.kind !== 'changes') {
    const cause = run.result.kind === 'nothing' ? 'needs no migrating' : 'has blockers that leave nothing to rewrite';
    return `The base now ${cause}, so nothing was changed. \`sdkshift migrate --dry-run\` on it says more.`;
  }
  const upload = await withCarriedOver(task, head, diverged, run, async (carried) => {
    const { conflicts, tree } = carried.merged;
    if (conflicts.length > 0) return conflictReply(conflicts);
    return tree === carried.head && diverged.forkPoint === base ? undefined : uploadFor(carried);
  });
  if (typeof upload !== 'object') return upload;

  const title = await titleOf(task);
  const ours = await commitMigration(task, await createTree(repository, base, run.files), run.files, title);
  for (const bytes of upload.blobs) await createBlob(repository, bytes);
  const tree = await editTree(repository, upload.from, upload.entries);
  if (tree !== upload.tree)
    throw new UserError('GitHub did not store the merge as it was worked out, so nothing was changed.');
  const text = `Merge branch '${pull.baseBranch}', migrated by sdkshift`;
  const merge = await commitAsConfigured(task, [head, ours], tree, (signer) =>
    signer ? `${text}\n\nSigned-off-by: ${signer}` : text,
  );
  try {
    await moveBranch(repository, pull.headBranch, { from: head, to: merge });
    return undefined;
  } catch (error) {
    if (!(error instanceof BranchRefused)) throw error;
    return `The branch could not be written, so nothing was changed. ${error.message}`;
  }
}

function conflictReply(paths: readonly string[]): string {
  const names = firstFew(
    paths.map((path) => asCode(shortened(path, 200))),
    filesNamed,
    ', ',
    ' and ',
  );
  return `This branch and its base have changed the same lines of ${names}, so nothing was changed. Merge the base by hand, then run \`sdkshift check --fix\` to migrate what it brings.`;
}

/** The merge as changes to one of its sides. We may not write beside the workflows, so it is a side that has them right. */
async function uploadFor({ trees, merged: { tree }, head, migrated }: CarriedOver): Promise<Upload | string> {
  const sides = [
    { from: migrated, entries: await trees.differences(migrated, tree) },
    { from: head, entries: await trees.differences(head, tree) },
  ];
  const side = sides.find(({ entries }) => !entries.some(({ path }) => isBesideWorkflows(path)));
  if (!side) {
    return 'This branch and its base have both changed files under `.github/workflows/`, where GitHub does not let sdkshift write, so nothing was changed. Use "Update branch", and then ask again.';
  }
  const blobs: Buffer[] = [];
  for (const { path, sha, mode } of side.entries) {
    const isNew = sides.every(({ entries }) => entries.some((entry) => entry.path === path));
    if (sha && isNew && mode !== '160000') blobs.push(await trees.bytesOf(sha));
  }
  return { ...side, tree, blobs };
}
