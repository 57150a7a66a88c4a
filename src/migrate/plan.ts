import type { Migration } from '../../transforms/kit/migration.js';
import type { FollowUp, MigrationReport, Verification } from '../report/report.js';
import { type Draft, emptyDraft } from './draft.js';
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
  let draft: Draft = emptyDraft(readTree(dir, options.ignorePaths));
  const steps: Step[] = [];
  for (const migration of selected) {
    const step = await runStep(draft, migration, options.settings, onProgress);
    if (!step) continue;
    steps.push(step);
    draft = step.draft;
  }

  const verification: Verification[] = [];
  const followUps = toFollowUps(draft.findings, {
    tree: draft.tree,
    rules: steps.flatMap(({ rules }) => rules),
    ignoreRules: options.ignoreRules,
    ignored: draft.original.ignored,
  });
  return {
    report: {
      migrations: steps.map(({ report }) => report).filter((report) => hasNews(report, followUps)),
      followUps,
      verification,
    },
    changes: [...draft.changes.keys()].sort().flatMap((path) => draft.changes.get(path) ?? []),
  };
}

function hasNews({ id, changedFiles, notes }: MigrationReport, followUps: readonly FollowUp[]): boolean {
  return changedFiles.length > 0 || notes.length > 0 || followUps.some(({ rule }) => rule.startsWith(`${id}/`));
}
