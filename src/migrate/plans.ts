import type { Migration, Plan, Settings } from '../../transforms/kit/migration.js';
import { evidenceOf } from '../report/evidence.js';
import type { FileChange, PassedOverPlan, Report } from '../report/report.js';

/** The plan of each migration that is not on its first. */
export type Choice = ReadonlyMap<Migration, Plan>;

/** The folder as one choice of plans leaves it. */
export interface Attempt {
  readonly choice: Choice;
  /** The migrations for which another plan may give another result. */
  readonly open: readonly Migration[];
  readonly changes: readonly FileChange[];
  readonly report: Report;
}

export interface Trials<Rewritten extends Attempt> {
  /** Runs the rules, which is cheap. */
  rewrite(choice: Choice): Promise<Rewritten>;
  /** Runs the checks, which is not. They can only add to what the rules left. */
  check(rewritten: Rewritten): Promise<Attempt>;
}

/** The best result, in whose report each migration's plan lists those that would have left more to do. */
export async function keepBestPlans<Rewritten extends Attempt>(
  trials: Trials<Rewritten>,
  settings: Settings,
): Promise<Attempt> {
  const passedOver = new Map<string, Map<string, PassedOverPlan>>();
  const otherPlans = (migration: Migration, { choice }: Attempt): Choice[] => {
    const plans = migration.plans?.(settings) ?? [];
    const others = plans.filter(({ id }) => id !== (choice.get(migration) ?? plans[0])?.id);
    return others.map((plan) => new Map(choice).set(migration, plan));
  };
  const passOver = ({ id: migration }: Migration, { report }: Attempt): void => {
    const id = report.migrations.find((each) => each.id === migration)?.plan?.id;
    if (id) passedOver.set(migration, (passedOver.get(migration) ?? new Map()).set(id, { id, ...leftIn(report) }));
  };
  const rewrite = remembered(trials.rewrite);

  // What the rules report is known without an install, so the checks start on the plans that look best.
  let likeliest = await rewrite(new Map());
  for (const migration of likeliest.open) {
    for (const choice of otherPlans(migration, likeliest)) {
      if (leavesNothing(likeliest)) break;
      const other = await rewrite(choice);
      if (!leavesLess(other, likeliest)) continue;
      passOver(migration, likeliest);
      likeliest = other;
    }
  }

  let best = await trials.check(likeliest);
  const checked = [likeliest];
  for (const migration of likeliest.open) {
    for (const choice of otherPlans(migration, best)) {
      if (leavesNothing(best)) break;
      const rewritten = await rewrite(choice);
      if (!leavesLess(rewritten, best) || checked.some((each) => hasSameChanges(each, rewritten))) continue;
      checked.push(rewritten);
      const other = await trials.check(rewritten);
      const isBetter = leavesLess(other, best) && provesAsMuch(other, best);
      passOver(migration, isBetter ? best : other);
      if (isBetter) best = other;
    }
  }

  const migrations = best.report.migrations.map((report) => {
    const others = [...(passedOver.get(report.id)?.values() ?? [])].filter(({ id }) => id !== report.plan?.id);
    return report.plan ? { ...report, plan: { ...report.plan, passedOver: others } } : report;
  });
  return { ...best, report: { ...best.report, migrations } };
}

function remembered<Result>(rewrite: (choice: Choice) => Promise<Result>): (choice: Choice) => Promise<Result> {
  const results = new Map<string, Promise<Result>>();
  return (choice) => {
    const key = JSON.stringify([...choice].map(([migration, plan]) => [migration.id, plan.id]).sort());
    const result = results.get(key) ?? rewrite(choice);
    results.set(key, result);
    return result;
  };
}

function leftIn(report: Report): Omit<PassedOverPlan, 'id'> {
  const { open } = evidenceOf(report);
  const pressing = report.followUps.filter(({ severity }) => severity === (open.blocker > 0 ? 'blocker' : 'check'));
  return {
    blockers: open.blocker,
    toCheck: open.check + open.security,
    rules: [...new Set(pressing.map(({ rule }) => rule))],
    failedChecks: report.verification.filter(({ status }) => status === 'failed').map(({ check }) => check),
  };
}

/** What is known to break, then what may. */
function workLeft({ report }: Attempt): [number, number] {
  const { blockers, failedChecks, toCheck } = leftIn(report);
  return [blockers + failedChecks.length, toCheck];
}

const leavesNothing = (attempt: Attempt): boolean => workLeft(attempt).every((count) => count === 0);

function leavesLess(one: Attempt, other: Attempt): boolean {
  const [[breaks, doubts], [otherBreaks, otherDoubts]] = [workLeft(one), workLeft(other)];
  return (breaks - otherBreaks || doubts - otherDoubts) < 0;
}

/** A plan whose checks could not run has fewer blockers, and is no better for it. */
function provesAsMuch(one: Attempt, other: Attempt): boolean {
  const { checks } = evidenceOf(one.report);
  return Object.entries(evidenceOf(other.report).checks).every(
    ([name, result]) => result !== 'failed' || checks[name] !== 'not-run',
  );
}

function hasSameChanges({ changes }: Attempt, other: Attempt): boolean {
  const isSame = ({ path, after }: FileChange, index: number): boolean =>
    path === other.changes[index]?.path && after === other.changes[index].after;
  return changes.length === other.changes.length && changes.every(isSame);
}
