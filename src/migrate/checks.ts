import type { Finding } from '../../transforms/kit/migration.js';
import type { Verification } from '../report/report.js';
import type { Check, CheckContext, CheckRunner } from '../verify/check.js';
import type { Steps } from '../verify/check-projects.js';
import { combine, notApplicable, type Outcome, skipped } from '../verify/outcome.js';
import { type Draft, withFiles, withFindings } from './draft.js';
import type { Step, StepResult } from './steps.js';

type Setup = Omit<CheckContext, 'before' | 'after' | 'changed'>;

/** Gives one row for each check, and the draft with their files and findings. `steps` need a check that installs. */
export async function runChecks(
  checks: readonly Check[],
  start: Draft,
  setup: Setup,
  steps: readonly Step[] = [],
): Promise<{ draft: Draft; verification: Verification[]; notes: string[]; rewrites?: StepResult['rewrites'] }> {
  let draft = start;
  const notes = new Set<string>();
  let rewrites: NonNullable<StepResult['rewrites']> = [];
  const context = (): CheckContext => ({
    ...setup,
    before: draft.original,
    after: draft.tree,
    changed: [...draft.changes.keys()],
  });

  const runs: { check: Check; runner?: CheckRunner; outcomes: Outcome[] }[] = [];
  for (const check of checks) {
    const notRun = outcomeWithoutRunning(check, context());
    if (notRun) {
      runs.push({ check, outcomes: [notRun] });
      continue;
    }
    const runner = await check.load();
    const { outcomes = [], files } = (await runner.inRepository?.(context())) ?? {};
    draft = withFindings(
      withFiles(draft, files ?? new Map()),
      outcomes.flatMap(({ findings = [] }) => findings),
    );
    runs.push({ check, runner, outcomes });
  }

  const takeSteps: Steps = async (project, check) => {
    const results: StepResult[] = [];
    for (const step of steps) {
      const result = await step(project, draft);
      results.push(result);
      draft = result.draft;
      for (const note of result.notes ?? []) notes.add(note);
      rewrites = [...rewrites, ...(result.rewrites ?? [])];
    }
    const outcomes = await check(context());
    for (const { afterChecks } of results) draft = withFindings(draft, (await afterChecks?.()) ?? []);
    return outcomes;
  };

  const migrations = setup.migrations.filter(({ migration }) => migration.ecosystem === 'npm');
  const perProject = runs.filter(({ runner }) => runner?.inProject);
  if (migrations.length > 0 && perProject.length > 0) {
    const { checkProjects } = await import('../verify/check-projects.js');
    const results = await checkProjects(
      perProject.flatMap(({ runner }) => runner ?? []),
      { ...context(), migrations },
      takeSteps,
    );
    for (const [index, { check, outcomes }] of perProject.entries()) {
      const outcome = combine(results[index] ?? [], check.whenNothingToCheck);
      outcomes.unshift(outcome);
      const isNews = (finding: Finding): boolean =>
        !draft.findings.some((earlier) => check.repeats?.(finding, earlier));
      draft = withFindings(draft, outcome.findings?.filter(isNews) ?? []);
    }
  }

  let quoted = (text: string): string => text;
  if (migrations.length > 0 && perProject.length > 0) {
    quoted = (await import('../verify/without-private.js')).withoutPrivate(draft.original, draft.tree);
    const ofRules = new Set(start.findings.map(({ message }) => message));
    const findings = draft.findings.map((each) =>
      ofRules.has(each.message) ? each : { ...each, message: quoted(each.message) },
    );
    draft = { ...draft, findings };
  }

  const verification = runs.map(({ check, outcomes }) => {
    const { findings: _, ...row } = combine(outcomes, check.whenNothingToCheck);
    return { check: check.name, ...row, detail: quoted(row.detail) };
  });
  return { draft, verification, notes: [...notes].map(quoted), rewrites };
}

function outcomeWithoutRunning(check: Check, context: CheckContext): Outcome | undefined {
  const nothingToProve = check.whyNotApplicable?.(context);
  if (nothingToProve !== undefined) return notApplicable(nothingToProve);
  const reason = check.whySkipped(context);
  return reason === undefined ? undefined : skipped(reason);
}
