import { asCode, firstFew, shortened } from '../../report/plain-text.js';
import { editPull } from '../body/edit.js';
import type { MigrationOutcome } from '../outcome.js';
import { withCheckout } from './checkout.js';
import { readMarker, withMarker } from './marker.js';
import type { MigrationState } from './state.js';
import { inputsDigest, optionsOf, type Task } from './task.js';

/**
 * A merge counts only once the default branch is migrated. A pull request that a person had taken over, or that was
 * merged while it needed work, may have left old code there, so that branch is reviewed until it is found clean.
 */
export async function confirmMerged(
  task: Task,
  { pull }: MigrationState,
  outcome: MigrationOutcome,
): Promise<MigrationOutcome> {
  const { finished, frozen, verdict } = pull?.marker ?? {};
  if (outcome.state !== 'merged' || !pull || finished || !(frozen || verdict === 'needs-work')) return outcome;

  const left = await oldCodeLeft(task);
  if (left)
    return {
      ...outcome,
      state: 'blocked',
      detail: `It is merged, but the default branch has blockers in ${left}. Run \`sdkshift check --fix\` there.`,
    };
  if (task.mode === 'write') {
    await editPull(task, pull, ({ own }) => {
      const marker = readMarker(own);
      return { body: marker && withMarker(own, { ...marker, finished: true }) };
    });
  }
  return outcome;
}

/** The files as words, or '' for none. */
async function oldCodeLeft(task: Task): Promise<string> {
  const { bot, repository, signal } = task;
  const key = `${repository.id} merged ${inputsDigest(task)}`;
  const known = bot.reviewed.get(key);
  if (known !== undefined) return known;
  const { findings } = await withCheckout(task, task.base, (dir) =>
    bot.reviewer.review(dir, optionsOf(task), { signal }),
  );
  const files = new Set(findings.filter(({ severity }) => severity === 'blocker').map(({ file }) => file));
  const left = firstFew(
    [...files].map((file) => asCode(shortened(file, 200))),
    3,
    ', ',
    ' and ',
  );
  bot.reviewed.set(key, left);
  return left;
}
