import { type Acted, act, issuesOffDetail } from './act.js';
import { isRefreshTicked } from './body.js';
import { type Decision, decide, type Request, type Result } from './decide.js';
import { listOwnItems, type Observation, type OwnItem, observe } from './observe.js';
import { inputsOf, type Task } from './task.js';
import { knownFailure, knownResult, type WorkedOut, workOut } from './work-out.js';

export interface Advanced extends Acted {
  readonly decision: Decision;
  /** Set when the migration was run. */
  readonly worked?: WorkedOut;
}

/** A command, and when it was given. */
export interface Asked {
  readonly request: Request;
  readonly at: string;
}

/** Takes one migration a step on: look, decide, run it if need be, look again, act. */
export async function advance(task: Task, own: readonly OwnItem[], asked?: Asked): Promise<Advanced> {
  const { repository, allowance } = task;
  const finish = async (seen: Observation, decision: Decision, worked?: WorkedOut): Promise<Advanced> => ({
    ...(await act(task, seen, decision, worked)),
    decision,
    worked,
  });
  const atLimit = (seen: Observation): boolean => isNew(seen) && allowance !== undefined && allowance.remaining <= 0;
  const waiting: Decision = { action: 'leave', state: 'waiting', detail: 'The limit for this run is reached.' };

  const first = await observe(task, own);
  const afresh = requestIn(first, asked) !== undefined;
  const known = afresh ? undefined : knownResult(task);
  const guess = decideOn(task, first, asked, known);
  if (guess.action === 'blocked' && !repository.hasIssues && isNew(first)) {
    return finish(first, { action: 'leave', state: 'blocked', detail: issuesOffDetail });
  }
  if (task.mode === 'scan' || !['plan', 'open', 'refresh', 'blocked'].includes(guess.action))
    return finish(first, guess);
  if (atLimit(first)) return finish(first, waiting);
  const failure = afresh ? undefined : knownFailure(task);
  if (failure) return finish(first, { action: 'leave', state: 'failed', detail: failure });

  const worked = await workOut(task);
  // That took minutes, in which a person may have pushed, ticked or closed.
  const seen = await observe(task, await listOwnItems(repository));
  task.signal?.throwIfAborted();
  const decision = decideOn(task, seen, asked, worked.result);
  if (allowance && isNew(seen) && (decision.action === 'open' || decision.action === 'blocked')) {
    if (atLimit(seen)) return finish(seen, waiting);
    allowance.remaining--;
  }
  return finish(seen, decision, worked);
}

function isNew({ pull, issue }: Observation): boolean {
  return pull?.state !== 'open' && issue?.state !== 'open';
}

function requestIn({ pull, branch }: Observation, asked?: Asked): Request | undefined {
  if (!asked) return pull?.state === 'open' && isRefreshTicked(pull.body) ? 'refresh' : undefined;
  // Leave to overwrite covers the commits that its giver could see, and no later ones.
  const pushedSince = branch && Date.parse(branch.commit.committedAt) > Date.parse(asked.at);
  return asked.request === 'recreate' && pushedSince ? 'refresh' : asked.request;
}

function decideOn(task: Task, seen: Observation, asked?: Asked, result?: Result): Decision {
  const { outdated, complete, config, migration } = task;
  return decide({
    ...seen,
    outdated,
    complete,
    configured: config.migrations[migration.id],
    optIn: migration.optIn ?? false,
    inputs: inputsOf(task),
    request: requestIn(seen, asked),
    result,
  });
}
