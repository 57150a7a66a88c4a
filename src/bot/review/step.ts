import { BranchMoved, isTransient } from '../../github/errors.js';
import { getPull, type Pull } from '../../github/pulls.js';
import { messageOf } from '../../user-error.js';
import type { Visit } from '../bot.js';
import { migrateOptions } from '../config/config.js';
import { digest } from '../digest.js';
import { endsVisit } from '../failure.js';
import { branchOf } from '../life/task.js';
import type { Findings, Tended } from '../tend.js';
import { reviewOthers } from './others.js';
import { reviewOwn } from './own.js';

const MAX_ATTEMPTS = 3;

/** Reviews every open pull request whose head has not been reviewed. One that fails does not hold up the rest. */
export async function reviewPulls(visit: Visit, findings: Findings, tended: readonly Tended[]): Promise<void> {
  const { bot, repository, log } = visit;
  const { config, openPulls } = findings;
  if (visit.mode !== 'write') return;

  const isOurs = ({ headBranch, fromFork }: Pull): boolean =>
    !fromFork && tended.some(({ task }) => branchOf(task.migration) === headBranch);
  const work = [
    ...tended.flatMap((entry) => (entry.pull ? [{ pull: entry.pull, review: () => reviewOwn(entry) }] : [])),
    ...openPulls
      .filter((pull) => config.reviewComments && !isOurs(pull))
      .map((pull) => ({
        pull,
        review: () => followingHead(visit, pull, (current) => reviewOthers(visit, findings, tended, current)),
      })),
  ];

  let postponed: unknown;
  for (const { pull, review } of work) {
    // A review with nothing to say leaves no trace on GitHub, so only this saves doing it again.
    const key = `${repository.id} ${pull.number}`;
    const inputs = digest([pull.headSha, pull.baseBranch, config.reviewComments, migrateOptions(config)]);
    if (bot.reviewed.get(key) === inputs) continue;
    try {
      await review();
    } catch (error) {
      // The push that moved the head brings another visit.
      if (error instanceof BranchMoved) continue;
      if (isTransient(error)) {
        postponed ??= error;
        continue;
      }
      if (endsVisit(error) || visit.signal?.aborted) throw error;
      log.warn({ pull: pull.number, reason: messageOf(error) }, 'Could not review');
    }
    bot.reviewed.set(key, inputs);
  }
  if (postponed) throw postponed;
}

/** Starts again on the new head when it moves mid-review: `run` has no webhook to bring it back. */
async function followingHead({ repository }: Visit, first: Pull, review: (pull: Pull) => Promise<void>): Promise<void> {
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
