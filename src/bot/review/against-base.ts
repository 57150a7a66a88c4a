import { divergence } from '../../github/commits.js';
import type { Pull } from '../../github/pulls.js';
import { isLockOrWorkspaceFile } from '../../packages/manifests.js';
import { listedFingerprints } from '../../report/checklist.js';
import { isPressing } from '../../report/follow-ups.js';
import { shortened } from '../../report/plain-text.js';
import { withCarriedOver } from '../pull-request/carry-over.js';
import type { Marker } from '../pull-request/marker.js';
import { runMigration } from '../pull-request/run-migration.js';
import type { Task } from '../pull-request/task.js';

/** One more than a verdict names. */
const PATHS_KEPT = 4;

/**
 * What would come of merging a branch that we no longer regenerate into the task's base. The base has gained old code
 * where that merge differs from what `/sdkshift rebase` would make, or where its migration has a new follow-up.
 */
export async function compareWithBase(task: Task, pull: Pull): Promise<Marker['against']> {
  const { repository, base, migration } = task;
  const found = { base, head: pull.headSha, conflicts: [], unmigrated: [] };
  const diverged = await divergence(repository, base, pull.headSha);
  if (!diverged) return undefined;
  if (diverged.forkPoint === base) return found;

  const run = await runMigration({ ...task, onPrepared: undefined });
  const listed = new Set(listedFingerprints(pull.body).all);
  const reported = run.report.followUps.filter((each) => isPressing(each) && !listed.has(each.fingerprint));
  const few = (paths: Iterable<string>): string[] =>
    [...new Set(paths)]
      .sort()
      .slice(0, PATHS_KEPT)
      .map((path) => shortened(path, 200));

  return withCarriedOver(task, pull.headSha, diverged, run, async ({ trees, forkPoint, head, base: tip, merged }) => {
    const plain = await trees.merge(forkPoint, [], [head, tip]);
    if (plain.conflicts.length > 0) return { ...found, conflicts: few(plain.conflicts) };
    const pathsOf = async (from: string, to: string): Promise<string[]> =>
      (await trees.differences(from, to)).map(({ path }) => path);
    const gained = new Set(await pathsOf(forkPoint, tip));
    const rewritten = new Set(run.files.map(({ path }) => path));
    const missed = (await pathsOf(plain.tree, merged.tree)).filter(
      (path) => gained.has(path) && rewritten.has(path) && !isLockOrWorkspaceFile(path, migration.ecosystem),
    );
    return { ...found, unmigrated: few([...missed, ...reported.map(({ file }) => file)]) };
  });
}
