import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { NewFile } from '../../github/commits.js';
import type { PreparedMigration } from '../../migrate/options.js';
import { bytesOf, isBinary } from '../../packages/binary.js';
import { evidenceOf } from '../../report/evidence.js';
import type { Report } from '../../report/report.js';
import { messageOf, PassingFault } from '../../user-error.js';
import { withCheckout } from './checkout.js';
import { codeOwnersOf } from './code-owners.js';
import type { RunSummary } from './decide.js';
import { digest } from './marker.js';
import { inputsDigest, optionsOf, type Task } from './task.js';
import { withoutWorkflowFiles } from './workflow-files.js';

/** A migration that has been run on the task's base. */
export interface MigrationRun {
  readonly report: Report;
  readonly files: readonly NewFile[];
  readonly result: RunSummary;
  /** Those whom CODEOWNERS names for the files. */
  readonly owners: string[];
  /** The paths of the changes that we may not write. */
  readonly withheld: string[];
}

export async function runMigration(task: Task): Promise<MigrationRun> {
  const { bot, signal, onProgress } = task;
  const run = await withCheckout(task, task.base, async (dir): Promise<MigrationRun> => {
    const whole = await bot.prepare(dir, optionsOf(task), { signal, onProgress }).catch((error: unknown) => {
      if (!(error instanceof PassingFault)) bot.failures.set(runKey(task), messageOf(error));
      throw error;
    });
    bot.failures.delete(runKey(task));
    const { withheld, ...prepared } = withoutWorkflowFiles(task, whole);
    task.onPrepared?.(prepared);
    const { report, changes } = prepared;
    const files = await Promise.all(
      changes.map(async ({ path, before, after }) => ({
        path,
        text: after,
        ...(isBinary(path) && { bytes: bytesOf(path, after) }),
        executable: before !== undefined && ((await lstat(join(dir, path))).mode & 0o100) !== 0,
      })),
    );
    const { checks } = evidenceOf(report);
    const result = { kind: kindOf(prepared), digest: digest([changes, report.followUps, checks]) };
    const owners = await codeOwnersOf(
      dir,
      files.map(({ path }) => path),
    );
    return { report, files, result, owners, withheld };
  });
  bot.results.set(runKey(task), run.result);
  return run;
}

function kindOf({ changes, report }: PreparedMigration): RunSummary['kind'] {
  if (changes.length > 0) return 'changes';
  // With nothing changed, whatever is left to a person says why the old SDK is still there.
  return report.followUps.some(({ severity }) => severity !== 'info') ? 'blocked' : 'nothing';
}

/** What `bot.results` and `bot.failures` know a run by. The inputs name the migration. */
export function runKey(task: Task): string {
  return `${task.repository.id} ${inputsDigest(task)}`;
}
