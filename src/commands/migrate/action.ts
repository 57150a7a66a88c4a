import { migrateOptions } from '../../bot/config/config.js';
import { readLocalConfig } from '../../bot/config/local.js';
import { refuseUncommittedChanges } from '../../migrate/dirty.js';
import type { MigrateOptions, Plan } from '../../migrate/options.js';
import { planMigration } from '../../migrate/plan.js';
import { selectMigrations } from '../../migrate/select.js';
import { writeChanges } from '../../migrate/write.js';
import { terminalReport } from '../../report/terminal.js';
import { resolveFolder } from '../folder.js';
import { printJson, stdoutColors } from '../output.js';
import { startProgress } from '../progress.js';
import type { MigrateFlags } from './command.js';

export async function migrate(folder: string, flags: MigrateFlags): Promise<void> {
  const dir = resolveFolder(folder);
  const options = withFlags(migrateOptions(await readLocalConfig(dir)), flags);
  // A mistyped id is wrong use, which is said before anything about the folder.
  selectMigrations(options.only);
  if (!flags.dryRun && !flags.allowDirty) refuseUncommittedChanges(dir);

  const progress = startProgress();
  const plan = await planMigration(dir, options, progress.update).finally(progress.stop);
  if (flags.dryRun) return printDryRun(plan, flags);

  await writeChanges(dir, plan.changes);
  if (flags.json) printJson(plan.report);
  else process.stdout.write(summary(plan, true));
}

function withFlags(configured: MigrateOptions, flags: MigrateFlags): MigrateOptions {
  return {
    ...configured,
    only: flags.only ?? configured.only,
    lockfile: flags.lockfile && configured.lockfile,
    verify: flags.verify && configured.verify,
  };
}

async function printDryRun(plan: Plan, { json }: MigrateFlags): Promise<void> {
  const { colouredDiff, unifiedDiff } = await import('../../report/diff.js');
  if (json) return printJson({ ...plan.report, diff: unifiedDiff(plan.changes) });

  const colors = stdoutColors();
  const forTheEye = process.stdout.isTTY || colors.isColorSupported;
  const diff = forTheEye ? colouredDiff(plan.changes, colors) : unifiedDiff(plan.changes);
  process.stdout.write(`${diff}${diff ? '\n' : ''}${summary(plan, false)}`);
}

function summary({ report }: Plan, written: boolean): string {
  if (report.migrations.length === 0) return 'Nothing to migrate. `sdkshift scan` shows what sdkshift finds here.\n';
  return terminalReport(report, stdoutColors(), { written });
}
