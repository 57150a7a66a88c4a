import { unexcused } from '../../unexcused.js';
import { steady } from './excerpt.js';
import { kindOfProgram } from './find/programs.js';
import type { Step } from './find/steps.js';
import type { Failure } from './read/reading.js';
import type { StepRun } from './run-steps.js';

/** How a step on the migrated side stands beside the old side. */
export type Comparison =
  | { readonly is: 'green' }
  /** Red, with nothing that was not red before. */
  | { readonly is: 'as before' }
  /** `reason` follows the gate's name. */
  | { readonly is: 'unproven'; readonly reason: string }
  /** With no `failures`, the step as a whole is what fails. `lostTests` passed before and did not run. */
  | { readonly is: 'worse'; readonly failures: readonly Failure[]; readonly lostTests?: number };

export const GREEN: Comparison = { is: 'green' };
const unproven = (reason: string): Comparison => ({ is: 'unproven', reason });

/** Whether a run needs no old side to be judged. A test runner that ends well but counts no test may have died early. */
export function isPlainPass({ program }: Step, run: StepRun): boolean {
  const expectsCount = /^(?:vitest|jest|_?mocha|node|tsx)$/.test(program?.name ?? '');
  const tests = run.reading?.tests;
  if (!tests) return run.ok && !(program && expectsCount && kindOfProgram(program) === 'test');
  return run.ok && tests.failed === 0 && tests.passed > 0;
}

export function compareRuns(step: Step, before: StepRun, after: StepRun): Comparison {
  if (after.stopped) return unproven(after.stopped);
  if (isPlainPass(step, after)) return GREEN;
  if (before.stopped) return unproven(`does not pass, and before the migration it ${before.stopped}`);

  const lostTests = (before.reading?.tests?.passed ?? 0) - (after.reading?.tests?.passed ?? 0);
  if (after.ok && !after.reading?.tests?.failed) {
    if (lostTests > 0) return { is: 'worse', failures: [], lostTests };
    return after.reading?.tests ? unproven('ran no test') : GREEN;
  }
  if (before.ok && !before.reading?.tests?.failed) return { is: 'worse', failures: after.reading?.failures ?? [] };
  return compareRed(step, before, after, lostTests);
}

function compareRed({ programs, program }: Step, before: StepRun, after: StepRun, lostTests: number): Comparison {
  const [old, next] = [before.reading, after.reading];
  if (!next && (lostTests > 0 || (old?.complete && !old.tests))) return { is: 'worse', failures: [] };
  const hidden = unproven('failed before the migration too, in a way that could hide a new failure');
  if (!old?.complete || !next) return hidden;

  const failures = newFailures(before, after);
  if (failures.length > 0) return { is: 'worse', failures };
  if (lostTests > 0) return { is: 'worse', failures, lostTests };
  if (next.tests?.passed === 0) return unproven('has no test that passes, before or after the migration');
  // Of several programs, or of one that we do not know, some part may not have had its turn.
  const isWhole = program && programs.every(kindOfProgram) && !program.args.some((arg) => /^(?:--bail|-b)\b/.test(arg));
  return isWhole && next.complete && next.failures.length > 0 ? { is: 'as before' } : hidden;
}

function newFailures(before: StepRun, after: StepRun): Failure[] {
  const [old, next] = [signed(before), signed(after)];
  if (!after.reading?.tests) {
    return unexcused(old, next, [
      ['name', 'message', 'lineText'],
      ['name', 'message'],
      ['name', 'lineText'],
    ]);
  }
  // No test of a file that did not load passed before.
  const unloaded = new Set(old.filter(({ name }) => name === '').map(({ file }) => file));
  return unexcused(old, next, [['title']]).filter(({ file }) => !unloaded.has(file));
}

/** A failure with what stays the same when lines move and clocks run. */
interface Signed extends Failure {
  readonly title: string;
  readonly message: string;
  readonly lineText: string;
}

const titled = (failure: Failure): Failure & { title: string } => ({ ...failure, title: steady(failure.name) });

function signed({ reading, tree }: StepRun): Signed[] {
  const sources = new Map<string, string[] | undefined>();
  return (reading?.failures ?? []).map((failure) => {
    const { file = '', line = 0, text } = failure;
    if (!sources.has(file)) sources.set(file, tree.read(file)?.split('\n'));
    const message = text.join('\n').replace(/\d+/g, '0');
    return { ...titled(failure), message, lineText: sources.get(file)?.[line - 1]?.trim() ?? message };
  });
}

/** What two runs of the migrated side agree on. What fails only once is chance, and no fault of the migration. */
export function confirmed(first: Comparison, second: Comparison): Comparison {
  if (first.is !== 'worse' || second.is !== 'worse') return second;
  if (first.failures.length + second.failures.length === 0) return first;
  const candidates = first.failures.map(titled);
  const once = new Set(unexcused(second.failures.map(titled), candidates, [['title']]));
  const failures = candidates.filter((failure) => !once.has(failure));
  return failures.length > 0 ? { is: 'worse', failures } : unproven('fails in another way on each run');
}
