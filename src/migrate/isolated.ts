import { createRequire } from 'node:module';
import type { Review } from '../report/review.js';
import { runWorker } from '../sandbox/worker.js';
import { PassingFault, UserError } from '../user-error.js';
import type { Inspection } from './inspect.js';
import { LIMITS } from './limits.js';
import type { MigrateOptions, OnProgress, PreparedMigration } from './options.js';
import type { Checkouts, Recheck } from './review/recheck.js';

export interface Isolation {
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
  readonly memoryMb?: number;
  readonly onProgress?: OnProgress;
}

export type Job =
  | { readonly kind: 'inspect'; readonly dir: string }
  | { readonly kind: 'plan' | 'review'; readonly dir: string; readonly options: MigrateOptions }
  | { readonly kind: 'recheck'; readonly checkouts: Checkouts; readonly options: MigrateOptions };

type JobEnd<Result> =
  | { readonly result: Result }
  | { readonly failure: string; readonly stack?: string; readonly forUser: boolean; readonly passing: boolean };

export type JobMessage<Result = unknown> = { readonly progress: string } | JobEnd<Result>;

/** `prepareMigration` in a child process, so that no repository can stall a server or use up its memory. */
export function prepareIsolated(
  dir: string,
  options: MigrateOptions,
  isolation?: Isolation,
): Promise<PreparedMigration> {
  return runIsolated({ kind: 'plan', dir, options }, isolation);
}

export function inspectIsolated(dir: string, isolation?: Isolation): Promise<Inspection> {
  return runIsolated({ kind: 'inspect', dir }, isolation);
}

export function reviewIsolated(dir: string, options: MigrateOptions, isolation?: Isolation): Promise<Review> {
  return runIsolated({ kind: 'review', dir, options }, isolation);
}

export function recheckIsolated(
  checkouts: Checkouts,
  options: MigrateOptions,
  isolation?: Isolation,
): Promise<Recheck> {
  return runIsolated({ kind: 'recheck', checkouts, options }, isolation);
}

async function runIsolated<Result>(job: Job, isolation: Isolation = {}): Promise<Result> {
  const { signal, onProgress, timeoutMs = LIMITS.jobMinutes * 60_000, memoryMb = LIMITS.jobMemoryMb } = isolation;
  const outcomes: JobEnd<Result>[] = [];
  const script = createRequire(import.meta.url).resolve('#migrate-worker');
  const onMessage = (message: JobMessage<Result>): void => {
    if ('progress' in message) onProgress?.(message.progress);
    else outcomes.push(message);
  };
  const { end, stderr } = await runWorker(script, job, { signal, timeoutMs, memoryMb }, onMessage);

  const cure =
    'List what need not be migrated under ignorePaths in .github/sdkshift.yml, or run `sdkshift migrate` on a clone.';
  if (end === 'out-of-time')
    throw new UserError(`The migration took longer than ${Math.ceil(timeoutMs / 1000)} s, the limit. ${cure}`);
  if (end === 'out-of-memory')
    throw new UserError(`The migration needed more than ${memoryMb} MB of memory, the limit. ${cure}`);
  const [outcome] = outcomes;
  if (!outcome) throw new Error(`The migration's process ended without a result. ${stderr}`.trim());
  if ('result' in outcome) return outcome.result;
  const { failure, stack, forUser, passing } = outcome;
  if (passing) throw new PassingFault(failure);
  throw Object.assign(forUser ? new UserError(failure) : new Error(failure), { stack });
}
