import type { Migration } from '../../transforms/kit/migration.js';
import { isLockOrWorkspaceFile } from '../packages/manifests.js';
import { dirOf, isInside } from '../packages/paths.js';
import { rulesBehind } from '../report/follow-ups.js';
import type { FollowUp, MigrationReport } from '../report/report.js';
import type { Check } from '../verify/check.js';
import { checks } from '../verify/checks/index.js';
import { type Kept, release } from '../verify/kept.js';
import { type AppliedMigration, applyMigration } from './apply.js';
import { addedCasts } from './casts.js';
import { runChecks } from './checks.js';
import { changedBetween, type Draft, emptyDraft } from './draft.js';
import { toFollowUps } from './follow-ups.js';
import type { MigrateOptions, OnProgress, PreparedMigration } from './options.js';
import { type Attempt, type Choice, keepBestPlans } from './plans.js';
import { blockLoadedOutput } from './rebuild/old-output.js';
import { selectMigrations } from './select.js';
import { type StepResult, steps } from './steps.js';
import { readTree } from './tree.js';

/**
 * Works out what migrating a folder would change, and writes nothing. Each migration sees what the earlier ones did.
 * The report lists those that changed or found something: with none, there is nothing to do.
 */
export async function prepareMigration(
  dir: string,
  options: MigrateOptions,
  onProgress: OnProgress = () => {},
  lists: { readonly migrations?: readonly Migration[]; readonly checks?: readonly Check[] } = {},
): Promise<PreparedMigration> {
  const selected = selectMigrations(options.only, lists.migrations);
  onProgress('Reading the folder');
  const start = emptyDraft(readTree(dir, options.ignorePaths));

  const rewrite = async (choice: Choice): Promise<Rewritten> => {
    let draft = start;
    const applied: AppliedMigration[] = [];
    for (const migration of selected) {
      const step = await applyMigration(draft, migration, options, onProgress, choice.get(migration));
      if (!step) continue;
      applied.push(step);
      draft = step.draft;
    }
    const open = applied.filter(({ report }) => report.plan).map(({ migration }) => migration);
    const unchecked = { draft, verification: [], notes: [] };
    return { choice, open, applied, draft, ...resultOf({ applied, draft }, unchecked, options) };
  };

  const kept: Kept = {};
  const check = async (rewritten: Rewritten): Promise<Attempt> => {
    const migrations = rewritten.applied.filter(isChanging);
    if (migrations.length === 0) return rewritten;
    const setup = { migrations, dir, options, onProgress, ...(rewritten.open.length > 0 && { kept }) };
    const { draft, ...checked } = await runChecks(lists.checks ?? checks, rewritten.draft, setup, steps);
    let { findings } = draft;
    for (const { migration } of migrations)
      findings = blockLoadedOutput(findings, migration, draft.original, draft.tree);
    return { ...rewritten, ...resultOf(rewritten, { ...checked, draft: { ...draft, findings } }, options) };
  };

  const { report, changes } = await keepBestPlans({ rewrite, check }, options.settings).finally(() => release(kept));
  const migrations = report.migrations.map((migration) => {
    const casts = addedCasts(changes.filter(({ path }) => migration.changedFiles.includes(path)));
    return casts > 0 ? { ...migration, casts } : migration;
  });
  return { report: { ...report, migrations }, changes };
}

/** What the rules did, before any check. */
interface Rewritten extends Attempt {
  readonly applied: readonly AppliedMigration[];
  readonly draft: Draft;
}

const isChanging = ({ report }: AppliedMigration): boolean => report.changedFiles.length > 0;

function resultOf(
  { applied, draft: migrated }: Pick<Rewritten, 'applied' | 'draft'>,
  { draft, verification, notes, rewrites = [] }: Awaited<ReturnType<typeof runChecks>>,
  options: MigrateOptions,
): PreparedMigration {
  const rules = applied.flatMap((step) => step.rules);
  const followUps = toFollowUps(draft.findings, {
    tree: draft.tree,
    rules,
    ignoreRules: options.ignoreRules,
    ignored: draft.original.ignored,
  });
  const changing = applied.filter(isChanging);
  const later = changedBetween(migrated, draft);
  const built = later.filter((path) => !migrated.changes.has(path) && !isLockfileOfAny(path, changing));
  // The repository's tools run once for all migrations. What they did is told with the first.
  const first = changing.find(({ migration }) => migration.ecosystem === 'npm');
  const migrations = applied
    .map((step) => (step === first ? withWorkOfSteps(step, built, notes) : step))
    .map((step) => withRewrites(step, rewrites))
    .map((step) => withLockfiles(step, later))
    .filter((report) => hasSomethingToReport(report, followUps));
  const changes = [...draft.changes.keys()].sort().flatMap((path) => draft.changes.get(path) ?? []);
  const explained = rulesBehind(followUps, rules);
  return {
    report: { migrations, followUps, verification, ...(explained.length > 0 && { rules: explained }) },
    changes,
  };
}

function isLockfileOfAny(path: string, applied: readonly AppliedMigration[]): boolean {
  return applied.some(({ migration }) => isLockOrWorkspaceFile(path, migration.ecosystem));
}

function withWorkOfSteps(step: AppliedMigration, files: readonly string[], notes: readonly string[]): AppliedMigration {
  const { report } = step;
  return {
    ...step,
    report: { ...report, changedFiles: [...report.changedFiles, ...files], notes: [...report.notes, ...notes] },
  };
}

function withRewrites(step: AppliedMigration, rewrites: NonNullable<StepResult['rewrites']>): AppliedMigration {
  const { report, rules } = step;
  const added = rules.flatMap(({ id, title }) => {
    const count = rewrites.reduce((sum, each) => sum + (each.rule === id ? each.count : 0), 0);
    return count > 0 ? { rule: id, title, count } : [];
  });
  return { ...step, report: { ...report, rewrites: [...report.rewrites, ...added] } };
}

/** Lockfiles are refreshed once for all migrations. Each counts for those that changed a dependency beneath it. */
function withLockfiles({ migration, report }: AppliedMigration, lockfiles: readonly string[]): MigrationReport {
  const own = lockfiles.filter(
    (path) =>
      isLockOrWorkspaceFile(path, migration.ecosystem) &&
      report.dependencies.some(({ manifest }) => isInside(manifest, dirOf(path))),
  );
  return { ...report, changedFiles: [...new Set([...report.changedFiles, ...own])].sort() };
}

function hasSomethingToReport({ id, changedFiles, notes }: MigrationReport, followUps: readonly FollowUp[]): boolean {
  return changedFiles.length > 0 || notes.length > 0 || followUps.some(({ rule }) => rule.startsWith(`${id}/`));
}
