import { migrateOptions } from '../../config/config.js';
import { affectsWholeRepository, BranchMoved, isTransient } from '../../github/errors.js';
import { getPull, type Pull } from '../../github/pulls.js';
import type { Repository } from '../../github/repositories.js';
import { messageOf } from '../../user-error.js';
import { isFromBranchOf } from '../pull-request/branch-name.js';
import type { EnsuredPull } from '../pull-request/ensure.js';
import { digest } from '../pull-request/marker.js';
import { baseOf } from '../pull-request/pull-base.js';
import type { RepositoryContext } from '../pull-request/task.js';
import { reviewOtherPull } from './other-pulls.js';
import { reviewOwnPull } from './own-pull.js';

const MAX_ATTEMPTS = 3;

/** Reviews every open pull request whose head has not been reviewed. One that fails does not hold up the rest. */
export async function reviewPulls(context: RepositoryContext, ensured: readonly EnsuredPull[]): Promise<void> {
  const { bot, repository, log, config, openPulls } = context;
  if (context.mode !== 'write') return;

  const isOurs = (pull: Pull): boolean =>
    ensured.some((each) => each.pull?.number === pull.number || isFromBranchOf(each.task, pull));
  const work = [
    ...ensured.flatMap((entry) =>
      entry.pull ? [{ pull: entry.pull, task: entry.task, review: () => reviewOwnPull(entry) }] : [],
    ),
    ...openPulls
      .filter((pull) => config.reviewComments && !isOurs(pull))
      .map((pull) => ({
        pull,
        task: undefined,
        review: () => restartIfHeadMoves(repository, pull, (current) => reviewOtherPull(context, ensured, current)),
      })),
  ];

  let postponed: unknown;
  for (const { pull, task, review } of work) {
    // A review with nothing to say leaves no trace on GitHub, so only this saves doing it again.
    const key = `${repository.id} ${pull.number}`;
    const base = task && (await baseOf(task, pull));
    const inputs = digest([pull.headSha, pull.baseBranch, base, config.reviewComments, migrateOptions(config)]);
    const isRewritten = ensured.some((each) => each.run && each.pull === pull);
    if (bot.reviewed.get(key) === inputs && !isRewritten) continue;
    bot.reviewed.delete(key);
    try {
      await review();
    } catch (error) {
      // The push that moved the head brings another visit.
      if (error instanceof BranchMoved) continue;
      if (isTransient(error)) {
        postponed ??= error;
        continue;
      }
      if (affectsWholeRepository(error) || context.signal?.aborted) throw error;
      log.warn({ pull: pull.number, reason: messageOf(error) }, 'Could not review');
    }
    bot.reviewed.set(key, inputs);
  }
  if (postponed) throw postponed;
}

/** Starts again on the new head when it moves mid-review: `run` has no webhook to bring it back. */
async function restartIfHeadMoves(
  repository: Repository,
  first: Pull,
  review: (pull: Pull) => Promise<void>,
): Promise<void> {
  let pull = first;
  for (let attempt = 1; pull.state === 'open'; attempt++) {
    try {
      return await review(pull);
    } catch (error) {
      if (!(error instanceof BranchMoved) || attempt === MAX_ATTEMPTS) throw error;
      pull = await getPull(repository, pull.number);
    }
  }
}
