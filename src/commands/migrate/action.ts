import { delayOptimiser } from '../../migrate/delay-optimiser.js';
import type { PreparedMigration } from '../../migrate/options.js';
import { prepareMigration } from '../../migrate/prepare.js';
import { localOptions, selectMigrations } from '../../migrate/select.js';
import { hasUncommittedChanges, refuseUncommittedChanges } from '../../migrate/uncommitted-changes.js';
import { journalIn } from '../../migrate/write/interrupted.js';
import { writeChanges } from '../../migrate/write/write.js';
import { brief, type HandOff } from '../../report/brief.js';
import { terminalReport } from '../../report/terminal.js';
import { verdictOf } from '../../report/verdict.js';
import { forkPoint } from '../../sandbox/git.js';
import { checks } from '../../verify/checks/index.js';
import { resolveFolder } from '../folder.js';
import { print, printJson, stdoutColors } from '../output.js';
import { startProgress } from '../progress.js';
import { withSwitches } from '../switches.js';
import type { MigrateFlags } from './command.js';

export async function migrate(folder: string, flags: MigrateFlags): Promise<void> {
  const dir = resolveFolder(folder);
  const options = withSwitches(await localOptions(dir, flags.only), flags);
  // A mistyped id is wrong use, which is said before anything about the folder.
  selectMigrations(options.only);
  const journal = journalIn(dir);
  if (journal && !flags.dryRun) (await import('../../migrate/write/recover.js')).recoverFolder(dir, journal);
  if (!flags.dryRun && !flags.allowDirty) refuseUncommittedChanges(dir);

  const progress = startProgress();
  delayOptimiser();
  const prepared = await prepareMigration(dir, options, progress.update).finally(progress.stop);
  if (flags.dryRun) return printDryRun(prepared, flags);

  // Only a commit that holds what was migrated can stand for it later.
  const handOff = { base: hasUncommittedChanges(dir) ? undefined : forkPoint(dir, 'HEAD') };
  await writeChanges(dir, prepared.changes);
  if (flags.json) printJson(withVerdict(prepared));
  else print((flags.brief && brief(prepared.report, handOff)) || summary(prepared, true, handOff));
}

async function printDryRun(prepared: PreparedMigration, { json }: MigrateFlags): Promise<void> {
  const { colouredDiff, unifiedDiff } = await import('../../report/diff.js');
  if (json) return printJson({ ...withVerdict(prepared), diff: unifiedDiff(prepared.changes) });

  const colors = stdoutColors();
  const isForPerson = process.stdout.isTTY || colors.isColorSupported;
  const diff = isForPerson ? colouredDiff(prepared.changes, colors) : unifiedDiff(prepared.changes);
  print(`${diff}${diff ? '\n' : ''}${summary(prepared, false)}`);
}

function withVerdict({ report }: PreparedMigration): object {
  return { verdict: verdictOf(report, checks), ...report };
}

function summary({ report }: PreparedMigration, written: boolean, handOff?: HandOff): string {
  if (report.migrations.length === 0) return 'Nothing to migrate. `sdkshift scan` shows what sdkshift finds here.\n';
  return terminalReport(report, checks, stdoutColors(), { written, handOff });
}
