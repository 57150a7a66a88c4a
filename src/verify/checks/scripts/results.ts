import type { InstalledProject, Side } from '../../check.js';
import { type Comparison, compareRuns, confirmed, GREEN, isPlainPass } from './compare.js';
import { findGates, type Gate } from './find/gates.js';
import { onlyChecks } from './find/repeats.js';
import type { Step } from './find/steps.js';
import { runSteps, type StepRun } from './run-steps.js';

/** All that is known of one step. */
export interface StepResult {
  readonly gate: Gate;
  readonly step: Step;
  readonly comparison: Comparison;
  readonly after: StepRun;
  readonly before?: StepRun;
  /** The second run of the migrated side. */
  readonly again?: StepRun;
}

/** For all runs in one project. */
const BUDGET_MS = 8 * 60_000;
const NOUN = { build: 'build', types: 'type check', lint: 'linter', format: 'format check', test: 'tests' } as const;
const ADJECTIVE = { before: 'old', after: 'migrated' } as const;
/** What a broken build leaves behind is no ground to compare on. */
const UNBUILT: Comparison = { is: 'unproven', reason: 'fails, and the code did not build before the migration' };

/** Runs the migrated side, then the old side where that fails, then the migrated side again where the failure is new. */
export async function resultsOf(gates: readonly Gate[], context: InstalledProject): Promise<StepResult[]> {
  const deadline = performance.now() + BUDGET_MS;
  const runOn = async (side: Side, wanted: readonly Step[]): Promise<Map<Step, StepRun>> => {
    const runs = new Map<Step, StepRun>();
    const asWritten = side === 'before' && wanted.length > 0 ? oldSteps(gates, context) : undefined;
    for (const gate of gates) {
      const steps = gate.steps.filter((step) => wanted.includes(step));
      if (steps.length === 0) continue;
      context.onProgress(`Running the ${NOUN[gate.kind]} on the ${ADJECTIVE[side]} code`);
      const own = steps.map((step) => asWritten?.get(step) ?? step);
      const bench = { tree: context[side], changed: context.changed, deadline };
      const done = await context.withWorkingCopy(side, (copy) => runSteps(own, { ...bench, copy }));
      for (const [index, step] of steps.entries()) if (done[index]) runs.set(step, done[index]);
    }
    return runs;
  };

  const all = gates.flatMap(({ steps }) => steps);
  const afters = await runOn('after', all);
  const failing = [...afters].filter(([step, run]) => !run.stopped && !isPlainPass(step, run)).map(([step]) => step);
  const befores = await runOn('before', withPreparations(failing, all));
  const buildSteps = gates.flatMap(({ kind, steps }) => (kind === 'build' ? steps : []));
  const isUnbuilt = buildSteps.some((step) => !onlyChecks(step) && befores.get(step)?.ok === false);
  const first = gates.flatMap((gate) =>
    gate.steps.flatMap((step): StepResult | [] => {
      const [before, after] = [befores.get(step), afters.get(step)];
      if (!after) return [];
      const comparison = failing.includes(step) || after.stopped ? compareRuns(step, before ?? after, after) : GREEN;
      return {
        gate,
        step,
        comparison: isUnbuilt && comparison.is === 'as before' ? UNBUILT : comparison,
        before,
        after,
      };
    }),
  );

  const worse = first.filter(({ comparison }) => comparison.is === 'worse').map(({ step }) => step);
  const agains = await runOn(
    'after',
    gates.flatMap(({ steps }) => withPreparations(worse, steps)),
  );
  return first.map((result) => {
    const { step, before, comparison } = result;
    const again = agains.get(step);
    if (!before || !again || comparison.is !== 'worse') return result;
    return { ...result, again, comparison: confirmed(comparison, compareRuns(step, before, again)) };
  });
}

/** Those of `steps` that are wanted, and the ones before them that they may need, such as a build. */
function withPreparations(wanted: readonly Step[], steps: readonly Step[]): Step[] {
  const last = steps.findLastIndex((step) => wanted.includes(step));
  return steps.slice(0, last + 1).filter((step) => wanted.includes(step) || !onlyChecks(step));
}

/** Each step as the old side has it, since a migration may edit a script. */
function oldSteps(gates: readonly Gate[], context: InstalledProject): Map<Step, Step> {
  const old = findGates({ ...context, after: context.before }).gates;
  return new Map(
    gates.flatMap(({ name, dir, steps }) => {
      const same = old.find((gate) => gate.name === name && gate.dir === dir && gate.steps.length === steps.length);
      return steps.map((step, index) => [step, same?.steps[index] ?? step] as const);
    }),
  );
}
