import { branchHead } from '../../github/branches.js';
import type { Pull } from '../../github/pulls.js';
import type { Task } from './task.js';

/** The tip of the branch that a pull request would be merged into. GitHub's own `base.sha` lags behind it. */
export async function baseOf({ repository, base }: Task, { baseBranch, baseSha }: Pull): Promise<string> {
  return baseBranch === repository.defaultBranch ? base : ((await branchHead(repository, baseBranch)) ?? baseSha);
}
