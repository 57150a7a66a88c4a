import type { Finding, Migration, Tree } from '../../../transforms/kit/migration.js';
import type { Report, Verification } from '../../report/report.js';
import { checks } from '../../verify/checks/index.js';
import { applyMigration } from '../apply.js';
import { runChecks } from '../checks.js';
import { emptyDraft } from '../draft.js';
import type { MigrateOptions, OnProgress } from '../options.js';
import { rulesOfCheck } from '../rules.js';
import type { FolderTree } from '../tree.js';

interface Rerun {
  readonly base: FolderTree;
  /** The migration as we committed it. */
  readonly ours: Tree;
  readonly head: Tree;
  readonly migration: Migration;
  readonly report: Report;
  readonly dir: string;
  readonly options: MigrateOptions;
  readonly onProgress: OnProgress;
}

interface RerunResult {
  /** By the migration and the person together. */
  readonly changedFiles: readonly string[];
  readonly verification: Verification[];
  readonly findings: Finding[];
  /** For each rule of a check, whether `findings` are all that is left of it. A check that was skipped proves nothing. */
  readonly decided: Map<string, boolean>;
}

/** The checks, with a person's work as the "after" side. */
export async function rerunChecks({ base, ours, head, migration, report, ...setup }: Rerun): Promise<RerunResult> {
  const start = emptyDraft(base);
  const applied = await applyMigration(start, migration, setup.options, setup.onProgress, report.migrations[0]?.plan);
  const changedFiles = head.paths.filter((path) => !base.ignored(path) && head.read(path) !== base.read(path));
  const changes = new Map(
    changedFiles.map((path) => [path, { path, before: base.read(path), after: head.read(path) ?? '' }]),
  );
  const migrations = applied ? [{ ...applied, report: { ...applied.report, changedFiles } }] : [];
  const repeatable = checks.filter(({ recheck }) => !recheck);
  const rerun = await runChecks(repeatable, { ...start, tree: head, changes }, { ...setup, migrations });

  const transform = await migration.load();
  const result: RerunResult = { changedFiles, verification: [], findings: [], decided: new Map() };
  for (const check of checks) {
    const ids = rulesOfCheck(check, migration, transform).map(({ id }) => id);
    const rowIn = ({ verification }: Pick<Report, 'verification'>): Verification | undefined =>
      verification.find((row) => row.check === check.name);
    const earlier = { row: rowIn(report), findings: report.followUps.filter(({ rule }) => ids.includes(rule)) };
    const { row, findings } = check.recheck?.(earlier, migration, { base, ours, head }) ?? {
      row: rowIn(rerun),
      findings: [],
    };
    if (row) result.verification.push(row);
    result.findings.push(...findings);
    for (const id of ids)
      result.decided.set(id, Boolean(check.recheck) || (row?.status !== 'skipped' && !row?.partial));
  }
  result.findings.push(...rerun.draft.findings);
  return result;
}
