import { BranchRefused } from '../../github/errors.js';
import { ownText } from '../body/split.js';
import { listOwnItems } from '../own-items.js';
import { type Applied, applyDecision, issuesOffDetail } from './apply.js';
import { withdrawAutoMerge } from './auto-merge.js';
import { isRefreshTicked } from './body.js';
import type { Command } from './commands.js';
import { type Decision, decide, type Request, type RunSummary } from './decide.js';
import { confirmMerged } from './merged.js';
import { rebaseBranch } from './rebase.js';
import { reportRefusal, standingRefusal } from './refusal.js';
import { type MigrationRun, runKey, runMigration } from './run-migration.js';
import { type MigrationState, readMigrationState } from './state.js';
import { inputsDigest, isOutdated, type Task } from './task.js';

export interface EnsuredPull extends Applied {
  readonly task: Task;
  readonly decision: Decision;
  /** Set when the migration was run. */
  readonly run?: MigrationRun;
  /** Why a command was not carried out, where the decision does not tell. Null when it was, whatever the decision. */
  readonly refusal?: string | null;
}

/** Brings one migration's pull request up to date: look, decide, run it if need be, look again, write. */
export async function ensurePullRequest(task: Task, command?: Command): Promise<EnsuredPull> {
  const { bot, repository, allowance } = task;
  const finish = async (seen: MigrationState, decision: Decision, run?: MigrationRun): Promise<EnsuredPull> => {
    const applied = await applyDecision(task, seen, decision, run);
    return { ...applied, outcome: await confirmMerged(task, seen, applied.outcome), task, decision, run };
  };
  const refused = (applied: Applied): EnsuredPull => {
    return { ...applied, task, decision: { action: 'leave', state: 'failed', detail: applied.outcome.detail } };
  };
  const atLimit = (seen: MigrationState): boolean =>
    hasNothingOpen(seen) && allowance !== undefined && allowance.remaining <= 0;
  const waiting: Decision = { action: 'leave', state: 'waiting', detail: 'The limit for this run is reached.' };

  const first = await readMigrationState(task, task.own, command);
  const afresh = effectiveRequest(first, command) !== undefined;
  const known = afresh ? undefined : bot.results.get(runKey(task));
  const guess = decideOn(task, first, command, known);
  const open = first.pull?.state === 'open' ? first.pull : undefined;
  const isRebase = (decision: Decision): boolean =>
    command?.request === 'rebase' && decision.action === 'freeze' && task.mode === 'write';
  const rebase = async ({ pull, branch }: MigrationState): Promise<EnsuredPull> => {
    const refusal = pull && branch && (await rebaseBranch(task, pull, branch.head));
    const seen = await readMigrationState(task, await listOwnItems(repository));
    const stands = seen.pull?.state === 'open' && (!seen.branch?.ourCommit || seen.pull.retargeted);
    return {
      ...(await (stands ? finish(seen, { action: 'freeze' }) : ensurePullRequest(task))),
      refusal: refusal ?? null,
    };
  };
  const isAboutToChange = isRebase(guess) || !['keep', 'freeze'].includes(guess.action);
  if (open && isAboutToChange && !open.fromNewerRelease) await withdrawAutoMerge(task, open);
  if (isRebase(guess)) return rebase(first);
  if (guess.action === 'blocked' && !repository.hasIssues && hasNothingOpen(first)) {
    return finish(first, { action: 'leave', state: 'blocked', detail: issuesOffDetail });
  }
  if (!['run', 'open', 'refresh', 'blocked'].includes(guess.action)) return finish(first, guess);
  const standing = afresh ? undefined : await standingRefusal(task, first);
  if (standing) return refused(standing);
  const notYet = !command && hasNothingOpen(first) && task.whyNotYet?.(task.migration);
  if (notYet) return finish(first, { action: 'leave', ...notYet });
  if (task.mode === 'scan') return finish(first, guess);
  if (atLimit(first)) return finish(first, waiting);
  const failure = afresh ? undefined : bot.failures.get(runKey(task));
  if (failure) return finish(first, { action: 'leave', state: 'failed', detail: failure });

  const run = await runMigration(task);
  // That took minutes, in which a person may have pushed, ticked or closed.
  const seen = await readMigrationState(task, await listOwnItems(repository), command);
  task.signal?.throwIfAborted();
  const decision = decideOn(task, seen, command, run.result);
  if (isRebase(decision)) return rebase(seen);
  if (allowance && hasNothingOpen(seen) && (decision.action === 'open' || decision.action === 'blocked')) {
    if (atLimit(seen)) return finish(seen, waiting);
    allowance.remaining--;
  }
  return finish(seen, decision, run).catch(async (error: unknown) => {
    if (!(error instanceof BranchRefused)) throw error;
    return refused(await reportRefusal(task, seen, error.message));
  });
}

function hasNothingOpen({ pull, issue }: MigrationState): boolean {
  return pull?.state !== 'open' && issue?.state !== 'open';
}

function effectiveRequest({ pull, branch }: MigrationState, command?: Command): Request | undefined {
  // A box on a line that a person has made theirs is never cleared, and would ask again on every run.
  if (!command) return pull?.state === 'open' && isRefreshTicked(ownText(pull.body)) ? 'refresh' : undefined;
  if (command.request !== 'recreate' || !branch || branch.ourCommit) return command.request;
  // Leave to overwrite covers what its giver could see. GitHub's times are whole seconds, so a tie proves nothing.
  const wasThere = branch.pushedAt && Date.parse(branch.pushedAt) < Date.parse(command.comment.createdAt);
  return wasThere ? 'recreate' : 'refresh';
}

function decideOn(task: Task, seen: MigrationState, command?: Command, result?: RunSummary): Decision {
  const { detected, config, migration } = task;
  return decide({
    ...seen,
    outdated: isOutdated(task),
    complete: detected.unreadable.length === 0,
    configured: config.migrations[migration.id],
    optIn: migration.optIn ?? false,
    inputs: inputsDigest(task),
    request: effectiveRequest(seen, command),
    until: command?.until,
    result,
  });
}
