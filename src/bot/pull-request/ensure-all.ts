import { migrations } from '../../../transforms/index.js';
import { defaultHead } from '../../github/branches.js';
import { affectsWholeRepository } from '../../github/errors.js';
import { isSameBody } from '../../github/issues.js';
import type { Pull } from '../../github/pulls.js';
import { messageOf } from '../../user-error.js';
import type { MigrationOutcome } from '../outcome.js';
import { listOwnItems } from '../own-items.js';
import { outcomeFromMarker } from './apply.js';
import { isFromBranchOf } from './branch-name.js';
import { answerCommand, type Command, commandUsage, unansweredCommands } from './commands.js';
import { type EnsuredPull, ensurePullRequest } from './ensure.js';
import { isFromNewerRelease, readMarker } from './marker.js';
import { inputsDigest, isOutdated, type RepositoryContext, type Task } from './task.js';
import { updateVerdict } from './verdict.js';

const frozenRefusal =
  'This branch has changes that are not from sdkshift, so it was left as it is. Comment `/sdkshift rebase` to keep them, or `/sdkshift recreate` to drop them.';

/** Brings the pull request of each migration that matters here up to date, and answers the commands that wait. */
export async function ensurePullRequests(context: RepositoryContext): Promise<EnsuredPull[]> {
  const { repository, mode } = context;
  const commands = mode === 'scan' ? [] : await unansweredCommands(repository);
  const base = await defaultHead(repository);
  const reply = async (command: Command, refusal?: string): Promise<void> => {
    if (mode === 'write') await answerCommand(repository, command, refusal);
  };

  const ensured: EnsuredPull[] = [];
  const unmatched = new Set(commands);
  for (const migration of migrations) {
    const task = { ...context, migration, base };
    const numbers = ownNumbersOf(task);
    if (!isOutdated(task) && numbers.length === 0) continue;

    let last: EnsuredPull | undefined;
    for (const command of commands) {
      const concerned = command.optIn ? command.optIn === migration : numbers.includes(command.comment.on);
      if (!command.request || !concerned) continue;
      unmatched.delete(command);
      const own = last ? await listOwnItems(repository) : task.own;
      last = await ensureOrReportFailure({ ...task, own }, command);
      if (last.outcome.state !== 'waiting') await reply(command, refusalOf(last));
    }
    ensured.push(last ?? (await ensureOrReportFailure(task)));
  }
  for (const command of unmatched)
    await reply(command, command.fault ?? command.optIn?.command?.refusal ?? commandUsage);
  return ensured;
}

/** Brings the verdict of each open pull request up to date, and gives each migration's outcome as it then is. */
export async function updateVerdicts(ensured: readonly EnsuredPull[]): Promise<MigrationOutcome[]> {
  const outcomes: MigrationOutcome[] = [];
  for (const each of ensured) {
    outcomes.push(
      await outcomeWithVerdict(each).catch((error) => ({ ...each.outcome, ...failureOf(each.task, error) })),
    );
  }
  return outcomes;
}

async function outcomeWithVerdict({ task, pull: ensured, outcome }: EnsuredPull): Promise<MigrationOutcome> {
  const hasFailed = outcome.state === 'failed';
  // One that could not be regenerated must not go on saying "Ready".
  const pull = ensured ?? (hasFailed ? task.openPulls.find((each) => isOwnPull(task, each)) : undefined);
  const isBehind = hasFailed && readMarker(pull?.body ?? '')?.inputs !== inputsDigest(task);
  const current = pull && task.mode === 'write' && (await updateVerdict(task, pull, isBehind));
  if (!current || hasFailed || isSameBody(current.body, pull.body)) return outcome;
  return { ...outcome, ...outcomeFromMarker(outcome.id, current), action: outcome.action ?? 'update' };
}

function isOwnPull({ own, migration }: Task, { number, body }: Pull): boolean {
  return (
    !isFromNewerRelease(body) && own.some((item) => item.number === number && item.marker.migration === migration.id)
  );
}

function ownNumbersOf(task: Task): number[] {
  const { migration, own, openPulls } = task;
  return [
    ...own.filter(({ marker }) => marker.migration === migration.id),
    // Its marker may have been edited away.
    ...openPulls.filter((pull) => isFromBranchOf(task, pull)),
  ].map(({ number }) => number);
}

async function ensureOrReportFailure(task: Task, command?: Command): Promise<EnsuredPull> {
  try {
    return await ensurePullRequest(task, command);
  } catch (error) {
    const failure = failureOf(task, error);
    return { task, outcome: { id: task.migration.id, ...failure }, decision: { action: 'leave', ...failure } };
  }
}

/** One migration's failure does not hold up the others. A wider one is thrown again. */
function failureOf(task: Task, error: unknown): { readonly state: 'failed'; readonly detail: string } {
  if (affectsWholeRepository(error) || task.signal?.aborted) throw error;
  return { state: 'failed', detail: messageOf(error) };
}

function refusalOf({ decision, refusal }: EnsuredPull): string | undefined {
  if (refusal !== undefined) return refusal ?? undefined;
  if (decision.action === 'freeze') return frozenRefusal;
  if (decision.action !== 'leave') return undefined;
  return decision.detail ?? 'The default branch does not need this migration.';
}
