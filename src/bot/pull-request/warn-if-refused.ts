import { BranchRefused, GitHubError, isTransient } from '../../github/errors.js';
import type { Task } from './task.js';

/** For what is nice to have: a refusal is logged, and the pull request goes ahead. */
export async function warnIfRefused({ log }: Task, what: string, request: Promise<void>): Promise<void> {
  try {
    await request;
  } catch (error) {
    if (!(error instanceof GitHubError || error instanceof BranchRefused) || isTransient(error)) throw error;
    log.warn({ reason: error.message }, `Could not ${what}`);
  }
}
