import { createRequire } from 'node:module';
import { runWorker } from '../sandbox/worker.js';
import { UserError } from '../user-error.js';
import { LIMITS } from './limits.js';
import type { MigrateOptions, OnProgress, Plan } from './options.js';

export interface Isolation {
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
  readonly memoryMb?: number;
  readonly onProgress?: OnProgress;
}

export interface Job {
  readonly dir: string;
  readonly options: MigrateOptions;
}

export type JobMessage =
  | { readonly progress: string }
  | { readonly plan: Plan }
  | { readonly failure: string; readonly stack?: string; readonly forUser: boolean };

/** `planMigration` in a child process, so that no repository can stall a server or use up its memory. */
export async function planIsolated(dir: string, options: MigrateOptions, isolation: Isolation = {}): Promise<Plan> {
  const { signal, onProgress, timeoutMs = LIMITS.jobMinutes * 60_000, memoryMb = LIMITS.jobMemoryMb } = isolation;
  const job: Job = { dir, options };
  const outcomes: JobMessage[] = [];
  const script = createRequire(import.meta.url).resolve('#migrate-worker');
  const { end, stderr } = await runWorker(script, job, { signal, timeoutMs, memoryMb }, (message: JobMessage) => {
    if ('progress' in message) onProgress?.(message.progress);
    else outcomes.push(message);
  });

  const cure =
    'List what need not be migrated under ignorePaths in .github/sdkshift.yml, or run `sdkshift migrate` on a clone.';
  if (end === 'out-of-time')
    throw new UserError(`The migration took longer than ${Math.ceil(timeoutMs / 1000)} s, the limit. ${cure}`);
  if (end === 'out-of-memory')
    throw new UserError(`The migration needed more than ${memoryMb} MB of memory, the limit. ${cure}`);
  const [outcome] = outcomes;
  if (outcome && 'plan' in outcome) return outcome.plan;
  if (!outcome || !('failure' in outcome))
    throw new Error(`The migration's process ended without a result. ${stderr}`.trim());
  throw Object.assign(outcome.forUser ? new UserError(outcome.failure) : new Error(outcome.failure), {
    stack: outcome.stack,
  });
}
