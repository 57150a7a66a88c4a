import type { Migration } from '../../transforms/kit/migration.js';
import { isCompanion } from '../packages/manifests.js';
import { dirOf, isInside } from '../packages/paths.js';
import type { FollowUp, MigrationReport } from '../report/report.js';
import { runChecks } from './checks.js';
import { changedBetween, emptyDraft } from './draft.js';
import { toFollowUps } from './follow-ups.js';
import type { MigrateOptions, OnProgress, Plan } from './options.js';
import { selectMigrations } from './select.js';
import { runStep, type Step } from './step.js';
import { readTree } from './tree.js';

/**
 * Works out what migrating a folder would change, and writes nothing. Each migration sees what the earlier ones did.
 * The report lists those that changed or found something: with none, there is nothing to do.
 */
export async function planMigration(
  dir: string,
  options: MigrateOptions,
  onProgress: OnProgress = () => {},
  known?: readonly Migration[],
): Promise<Plan> {
  const selected = selectMigrations(options.only, known);
  onProgress('Reading the folder');
  let migrated = emptyDraft(readTree(dir, options.ignorePaths));
  const steps: Step[] = [];
  for (const migration of selected) {
    const step = await runStep(migrated, migration, options.settings, onProgress);
    if (!step) continue;
    steps.push(step);
    migrated = step.draft;
  }

  const changing = steps.filter(({ report }) => report.changedFiles.length > 0);
  const { draft, verification } =
    changing.length > 0
      ? await runChecks(migrated, { steps: changing, dir, options, onProgress })
      : { draft: migrated, verification: [] };

  const followUps = toFollowUps(draft.findings, {
    tree: draft.tree,
    rules: steps.flatMap(({ rules }) => rules),
    ignoreRules: options.ignoreRules,
    ignored: draft.original.ignored,
  });
  const lockfiles = changedBetween(migrated, draft);
  const migrations = steps.map((step) => withLockfiles(step, lockfiles)).filter((report) => hasNews(report, followUps));
  const changes = [...draft.changes.keys()].sort().flatMap((path) => draft.changes.get(path) ?? []);
  return { report: { migrations, followUps, verification }, changes };
}

/** Lockfiles are refreshed once for all migrations. Each counts for those that changed a dependency beneath it. */
function withLockfiles({ migration, report }: Step, lockfiles: readonly string[]): MigrationReport {
  const own = lockfiles.filter(
    (path) =>
      isCompanion(path, migration.ecosystem) &&
      report.dependencies.some(({ manifest }) => isInside(manifest, dirOf(path))),
  );
  return { ...report, changedFiles: [...report.changedFiles, ...own].sort() };
}

function hasNews({ id, changedFiles, notes }: MigrationReport, followUps: readonly FollowUp[]): boolean {
  return changedFiles.length > 0 || notes.length > 0 || followUps.some(({ rule }) => rule.startsWith(`${id}/`));
}
