import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { affectsEveryRepository, isTransient, RateLimited } from '../../github/errors.js';
import type { Repository } from '../../github/repositories.js';
import { messageOf } from '../../user-error.js';
import { type Outcome, repositoryOutcome } from '../outcome.js';
import { reconcile } from '../reconcile.js';
import { unchangedOutcome } from '../unchanged.js';
import type { Visit } from '../visit.js';

export interface RunOptions extends Omit<Visit, 'repository' | 'onProgress'> {
  /** Waits out a rate limit. Without it, one ends the run. */
  readonly onRateLimit?: (waitMs: number) => void;
  readonly onProgress?: (done: number, repository: Repository, text: string) => void;
}

const concurrency = 4;
const retryDelaysMs = [1000, 5000];

/** Reconciles each repository and returns the outcomes in the same order. One's failure never ends the run. */
export async function reconcileAll(repositories: readonly Repository[], options: RunOptions): Promise<Outcome[]> {
  // Under a limit, the order decides who gets a pull request, and a dry run must foretell it.
  const workers = new PQueue({ concurrency: options.allowance ? 1 : concurrency });
  let done = 0;

  async function reconcileOne(repository: Repository): Promise<Outcome> {
    options.signal?.throwIfAborted();
    const onProgress = (text: string): void => options.onProgress?.(done, repository, text);
    onProgress('Looking');
    try {
      const visit = { ...options, repository, onProgress };
      return (await unchangedOutcome(visit)) ?? (await withRetries(() => reconcile(visit), options));
    } catch (error) {
      if (affectsEveryRepository(error) || options.signal?.aborted) throw error;
      return repositoryOutcome(repository, { state: 'failed', detail: messageOf(error) });
    } finally {
      done++;
    }
  }

  try {
    return await Promise.all(repositories.map((repository) => workers.add(() => reconcileOne(repository))));
  } finally {
    workers.clear();
    await workers.onIdle();
  }
}

/** What a queue does for a job, for callers that have none. `work` must look before it writes. */
export async function withRetries<T>(
  work: () => Promise<T>,
  { onRateLimit, signal }: Pick<RunOptions, 'onRateLimit' | 'signal'>,
): Promise<T> {
  const delays = [...retryDelaysMs];
  for (;;) {
    try {
      return await work();
    } catch (error) {
      const waitsOutLimit = error instanceof RateLimited && onRateLimit !== undefined;
      if (!waitsOutLimit && !isTransient(error)) throw error;
      const delay = waitsOutLimit ? error.waitMs : delays.shift();
      if (delay === undefined) throw error;
      if (waitsOutLimit) onRateLimit(delay);
      await sleep(delay, undefined, { signal });
    }
  }
}
