import { packagesFor } from '../../migrate/detect.js';
import type { OnProgress } from '../../migrate/options.js';
import { prepareMigration } from '../../migrate/prepare.js';
import { hasNewSdk } from '../../migrate/review/moved-packages.js';
import { localOptions, selectMigrations } from '../../migrate/select.js';
import { readTree } from '../../migrate/tree.js';
import { journalIn } from '../../migrate/write/interrupted.js';
import { recoverFolder } from '../../migrate/write/recover.js';
import { writeChanges } from '../../migrate/write/write.js';
import { terminalReport } from '../../report/terminal.js';
import { verdictOf } from '../../report/verdict.js';
import { checks } from '../../verify/checks/index.js';
import { stdoutColors } from '../output.js';
import { withSwitches } from '../switches.js';
import type { Result } from './action.js';
import type { CheckFlags } from './command.js';

/** Runs each migration that some package is past, or with `--base` each that is due, and writes what it changes. Undefined when that is nothing. */
export async function fixFolder(
  dir: string,
  flags: CheckFlags,
  onProgress: OnProgress,
): Promise<Result<object> | undefined> {
  const journal = journalIn(dir);
  if (journal) recoverFolder(dir, journal);
  const options = withSwitches(await localOptions(dir, flags.only), flags);
  const tree = readTree(dir, options.ignorePaths);
  const begun = selectMigrations(options.only).filter(
    (migration) =>
      flags.base ||
      packagesFor(migration, tree, tree.ignored).some(
        (each) => !tree.ignored(each.manifest) && hasNewSdk(migration, each),
      ),
  );
  const only = begun.map(({ id }) => id);
  const { report, changes } = await prepareMigration(dir, { ...options, only, finishing: true }, onProgress);
  if (changes.length === 0) return undefined;

  await writeChanges(dir, changes);
  const verdict = verdictOf(report, checks);
  const text = `${terminalReport(report, checks, stdoutColors(), { written: true })}\n`;
  return { json: { verdict, ...report }, text, failed: verdict.state === 'needs-work' };
}
