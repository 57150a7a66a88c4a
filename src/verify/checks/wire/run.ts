import type { InstalledProject } from '../../check.js';
import { type Outcome, skipped } from '../../outcome.js';
import { compareEntry } from './compare.js';
import { hasAnswered, type Trial, withPlaceholders } from './placeholders/search.js';
import { serversOf } from './servers.js';
import type { Entry } from './start-command.js';
import { type Subject, subjectOf } from './subject.js';

/** An entry that was tried on the migrated side. */
interface Attempt {
  readonly entry: Entry;
  readonly mayGuess: boolean;
}

/** No server is begun after this long on the migrated side, and none is tried with placeholders for longer. */
const BUDGET_MS = 3 * 60_000;

/**
 * Questions each server on the migrated side, then asks the same of the old side and compares. The old code decides
 * which placeholders a server needs, so none can cover for what the migration broke.
 */
export async function inProject(context: InstalledProject): Promise<Outcome[]> {
  const servers = serversOf(context);
  if (servers.length === 0) return [];
  const sandbox = await context.sandbox();
  if (typeof sandbox === 'string') return [skipped(sandbox)];
  const subjects = servers.map((server) => subjectOf(context, sandbox, server));

  const attempts = new Map<Subject, Attempt[]>();
  await context.withInstalled('after', async (root) => {
    const deadline = performance.now() + BUDGET_MS;
    for (const subject of subjects) attempts.set(subject, await tryEntries(subject, root, deadline));
  });
  const outcomes: Outcome[] = [];
  for (const [subject, own] of attempts) {
    if (subject.server.entries.length === 0)
      outcomes.push(skipped('`verify.command` names no script of the repository'));
    else if (own.length === 0) outcomes.push(skipped('the time for checks ran out'));
    else outcomes.push(...(await compareServer(context, subject, own)));
  }
  return outcomes;
}

/** Finds out early what the old side will ask of the migrated one, which saves installing that again. */
async function tryEntries({ server, clues, askIn }: Subject, root: string, deadline: number): Promise<Attempt[]> {
  const ask = askIn(root, 'after');
  const declared = server.entries.filter(({ fallback }) => !fallback);
  const rounds = [declared, ...server.entries.filter(({ fallback }) => fallback).map((entry) => [entry])];
  const attempts: Attempt[] = [];
  for (const entries of rounds) {
    const trials: Trial[] = [];
    for (const start of entries) if (performance.now() < deadline) trials.push({ start, result: await ask(start) });
    // Beside a server that answers, an entry that does not may be a command-line tool, which is not worth guessing at.
    let mayGuess = !trials.some(hasAnswered);
    for (const trial of trials) {
      attempts.push({ entry: trial.start, mayGuess });
      if (hasAnswered(await withPlaceholders(trial, { clues, mayGuess, deadline, ask }))) mayGuess = false;
    }
    if (!mayGuess) break;
  }
  return attempts;
}

async function compareServer(
  context: InstalledProject,
  subject: Subject,
  attempts: readonly Attempt[],
): Promise<Outcome[]> {
  // The old side's install is no part of the budget.
  const deadline = await context.withInstalled('before', async () => performance.now() + BUDGET_MS);
  const outcomes: Outcome[] = [];
  for (const { entry, mayGuess } of attempts) {
    const before = await context.withInstalled('before', async (root) => {
      const ask = subject.askIn(root, 'before');
      return withPlaceholders(
        { start: entry, result: await ask(entry) },
        { clues: subject.clues, mayGuess, deadline, ask },
      );
    });
    outcomes.push(await compareEntry(context, subject, before));
  }
  // An entry that never answered may be a command-line tool beside the server.
  const answered = outcomes.filter(({ status }) => status !== 'skipped');
  return answered.length > 0 ? answered : outcomes.slice(0, 1);
}
