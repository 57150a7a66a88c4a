import { groupBy } from '../../../group-by.js';
import { counted, firstFew } from '../../../report/plain-text.js';
import type { CheckRunner, ProjectContext } from '../../check.js';
import { notApplicable, type Outcome, skipped } from '../../outcome.js';
import { hasInstallScripts } from '../../working-copy/install-scripts.js';
import { blockersOf, MOST_BLOCKERS, nameOf } from './blockers.js';
import { whyDead } from './dead-steps.js';
import { enforcesEngines, olderNodeClause, refusedByEngines } from './engines.js';
import { excerpt } from './excerpt.js';
import { findGates, type Gates } from './find/gates.js';
import { scripts } from './index.js';
import { brokenInstallScripts } from './install-scripts.js';
import { resultsOf, type StepResult } from './results.js';

const NAMES_SHOWN = 6;

export const runner: CheckRunner = {
  async inProject(context) {
    const found = findGates(context);
    const hasGates = found.gates.length > 0;
    const isStrict = enforcesEngines(context.after, context.project);
    if (!hasGates && !isStrict && !hasInstallScripts(context.after, context.project)) return refusals(found);
    const sandbox = await context.sandbox();
    if (typeof sandbox === 'string') return hasGates ? [skipped(sandbox)] : refusals(found);
    const outcomes = hasGates ? outcomesOf(await resultsOf(found.gates, context), context) : [];
    // A `prepare` that builds would only say again that the build fails.
    const install = outcomes.some(({ status }) => status === 'failed') ? [] : await brokenInstallScripts(context);
    return [...(isStrict ? await refusedByEngines(context) : []), ...install, ...outcomes, ...refusals(found)];
  },
  withoutInstall(context) {
    const { gates, refused } = findGates(context);
    return gates.length + refused.length === 0 ? notApplicable(scripts.whenNothingToCheck) : undefined;
  },
};

function refusals({ refused }: Gates): Outcome[] {
  return refused.map(({ gate, hazard }) => skipped(`${nameOf(gate)} ${hazard}, and was not run`));
}

function outcomesOf(results: readonly StepResult[], context: ProjectContext): Outcome[] {
  const byGate = groupBy(results, ({ gate }) => nameOf(gate));
  const has = (steps: readonly StepResult[], state: StepResult['comparison']['is']): boolean =>
    steps.some(({ comparison }) => comparison.is === state);
  const failed = byGate.filter((steps) => has(steps, 'worse'));
  const unproven = byGate.filter((steps) => !has(steps, 'worse') && has(steps, 'unproven'));
  const passed = byGate.filter((steps) => !has(steps, 'worse') && !has(steps, 'unproven'));

  const outcomes = unproven.map((steps) => unprovenOutcome(steps, context));
  if (failed.length > 0) {
    const detail = firstFew(failed.map(howFailed), NAMES_SHOWN, ', ', ' and ');
    outcomes.push({ status: 'failed', detail, findings: blockersOf(results, context) });
  }
  const names = (gates: typeof byGate): string =>
    firstFew(
      gates.map(([{ gate }]) => nameOf(gate)),
      NAMES_SHOWN,
      ', ',
      ' and ',
    );
  const green = passed.filter((steps) => !has(steps, 'as before'));
  const red = passed.filter((steps) => has(steps, 'as before'));
  if (green.length > 0) outcomes.push({ status: 'passed', detail: `${names(green)} passed` });
  if (red.length > 0) outcomes.push({ status: 'passed', detail: `${names(red)} failed only where it did before` });
  return outcomes;
}

function howFailed(steps: readonly [StepResult, ...StepResult[]]): string {
  const counts = steps.map(({ comparison }) => (comparison.is === 'worse' ? comparison.failures.length : 0));
  const count = counts.reduce((sum, each) => sum + each, 0);
  const name = nameOf(steps[0].gate);
  if (count === 0) return `${name} now fails`;
  const isCapped = counts.some((each) => each > MOST_BLOCKERS);
  return `${name} has ${counted(count, 'new failure')}${isCapped ? ' (the first are listed)' : ''}`;
}

function unprovenOutcome(steps: readonly [StepResult, ...StepResult[]], context: ProjectContext): Outcome {
  const deaths = steps
    .filter(({ comparison }) => comparison.is === 'unproven')
    .map(({ step, before, after }) => before && whyDead(step, [before, after], context.after));
  if (deaths.every(Boolean)) return notApplicable(`${nameOf(steps[0].gate)} ${deaths[0]}`);
  return skipped(whyUnproven(steps) + olderNodeClause(context.after, context.project));
}

function whyUnproven(steps: readonly StepResult[]): string {
  const reasons = steps.flatMap(({ gate, comparison, before, after }) => {
    if (comparison.is !== 'unproven') return [];
    // What both sides said is most often what is missing, such as a program or the network.
    const said = before && !after.reading && !after.stopped ? excerpt(after.lines, before.lines) : '';
    return `${nameOf(gate)} ${comparison.reason}${said && `: ${said}`}`;
  });
  return reasons[0] ?? '';
}
