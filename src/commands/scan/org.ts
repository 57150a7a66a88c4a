import { overviewCsv } from '../../bot/organisation/dashboard/csv.js';
import { overviewText } from '../../bot/organisation/dashboard/terminal.js';
import { print, printJson } from '../output.js';
import { reconcileOwner, withSession } from '../run/session.js';
import type { ScanFlags } from './command.js';

export async function scanOwner(owner: string, flags: ScanFlags): Promise<void> {
  const { outcomes } = await withSession((session) => reconcileOwner(owner, flags, session, { mode: 'scan' }));
  if (flags.json) printJson({ repositories: outcomes });
  else if (flags.csv) print(overviewCsv(outcomes));
  else print(`${overviewText(outcomes, false)}\n`);

  const outdated = outcomes.some((outcome) => outcome.outdated.some(({ optIn }) => !optIn));
  if (outcomes.some(({ state }) => state === 'failed') || (flags.check && outdated)) process.exitCode = 1;
}
