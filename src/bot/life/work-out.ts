import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { NewFile } from '../../github/commits.js';
import { isPassedOver } from '../../migrate/declarations.js';
import type { Report } from '../../report/report.js';
import { messageOf } from '../../user-error.js';
import { withCheckout } from '../checkout.js';
import { digest } from '../digest.js';
import type { Result } from './decide.js';
import { inputsOf, optionsOf, type Task } from './task.js';

/** A migration that has been run on the task's base. */
export interface WorkedOut {
  readonly report: Report;
  readonly files: readonly NewFile[];
  readonly result: Result;
}

export async function workOut(task: Task): Promise<WorkedOut> {
  const { bot, signal, onProgress } = task;
  const worked = await withCheckout(task, task.base, async (dir): Promise<WorkedOut> => {
    const plan = await bot.plan(dir, optionsOf(task), { signal, onProgress }).catch((error: unknown) => {
      bot.failures.set(failureKeyOf(task), messageOf(error));
      throw error;
    });
    bot.failures.delete(failureKeyOf(task));
    task.onPlan?.(plan);
    const { report, changes } = plan;
    const files = await Promise.all(
      changes.map(async ({ path, before, after }) => ({
        path,
        text: after,
        executable: before !== undefined && ((await lstat(join(dir, path))).mode & 0o100) !== 0,
      })),
    );
    const blocked = report.followUps.some((followUp) => followUp.severity === 'blocker' || isPassedOver(followUp));
    const checks = report.verification.map(({ check, status, partial }) => [check, status, partial]);
    const result: Result = {
      kind: changes.length > 0 ? 'changes' : blocked ? 'blocked' : 'nothing',
      digest: digest([changes, report.followUps, checks]),
    };
    return { report, files, result };
  });
  bot.results.set(keyOf(task), { inputs: inputsOf(task), result: worked.result });
  return worked;
}

/** What this process last got from the same inputs. */
export function knownResult(task: Task): Result | undefined {
  const known = task.bot.results.get(keyOf(task));
  return known?.inputs === inputsOf(task) ? known.result : undefined;
}

/** Why the same inputs failed a short while ago. */
export function knownFailure(task: Task): string | undefined {
  return task.bot.failures.get(failureKeyOf(task));
}

function failureKeyOf(task: Task): string {
  return `${task.repository.id} ${inputsOf(task)}`;
}

function keyOf({ repository, migration }: Task): string {
  return `${repository.id} ${migration.id}`;
}
