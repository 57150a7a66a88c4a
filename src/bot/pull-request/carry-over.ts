import type { divergence } from '../../github/commits.js';
import type { Merged, Trees } from '../../github/trees.js';
import { withTrees } from './checkout.js';
import { isOurCommit } from './proof.js';
import { type MigrationRun, runMigration } from './run-migration.js';
import type { Task } from './task.js';

type Divergence = NonNullable<Awaited<ReturnType<typeof divergence>>>;

/** A person's work, carried over to the migration of the task's base. All but `trees` and `merged` are ids of trees. */
export interface CarriedOver {
  readonly trees: Trees;
  readonly forkPoint: string;
  readonly head: string;
  readonly base: string;
  /** The base, migrated. */
  readonly migrated: string;
  /** It conflicts only where the person and the base have changed the same lines, as our own edits are made anew. */
  readonly merged: Merged;
}

/** The latest commit of this migration among those of a branch. */
export function ourLatestCommit(
  { migration }: Task,
  { forkPoint, commits }: Divergence,
): Divergence['commits'][number] | undefined {
  const ours = commits.filter((commit) => isOurCommit(commit) && commit.message.includes(` ${migration.id} migration`));
  return ours.findLast(({ parents }) => parents[0] === forkPoint) ?? ours.at(-1);
}

/** Merges what a person has changed since our commit into `run`, the migration of the task's base. It writes nothing. */
export async function withCarriedOver<T>(
  task: Task,
  headCommit: string,
  diverged: Divergence,
  run: MigrationRun,
  use: (carried: CarriedOver) => Promise<T>,
): Promise<T> {
  const ours = ourLatestCommit(task, diverged);
  const madeFrom = ours?.parents[0] ?? diverged.forkPoint;
  // They have amended or rebased our commit, so what it was has to be worked out again.
  const again = ours ? undefined : await runMigration({ ...task, base: madeFrom, onPrepared: undefined });

  return withTrees(
    task,
    [headCommit, task.base, diverged.forkPoint, madeFrom, ours?.sha ?? madeFrom],
    async (trees) => {
      const head = await trees.treeOf(headCommit);
      const base = await trees.treeOf(task.base);
      const forkPoint = await trees.treeOf(diverged.forkPoint);
      const migrated = await trees.treeOf(task.base, run.files);
      const builtOn = await trees.treeOf(ours?.sha ?? madeFrom, again?.files);
      // What they have merged in from the base since is not their work either.
      const merged =
        madeFrom === diverged.forkPoint
          ? await trees.merge(builtOn, [], [head, migrated])
          : await trees.merge(await trees.treeOf(madeFrom), [builtOn, forkPoint], [head, migrated]);
      return use({ trees, forkPoint, head, base, migrated, merged });
    },
  );
}
