import type { OnProgress } from '../../migrate/options.js';
import { recheckAgainst } from '../../migrate/review/against-base.js';
import { brief } from '../../report/brief.js';
import { byUrgency } from '../../report/follow-ups.js';
import { oneLine } from '../../report/plain-text.js';
import { terminalProgress } from '../../report/terminal.js';
import { verdictOf } from '../../report/verdict.js';
import { checks } from '../../verify/checks/index.js';
import { stdoutColors } from '../output.js';
import { withSwitches } from '../switches.js';
import type { Result } from './action.js';
import type { CheckFlags } from './command.js';

/** What is left of a migration that began at `ref`. */
export async function progressSince(
  ref: string,
  dir: string,
  flags: CheckFlags,
  onProgress: OnProgress,
): Promise<Result> {
  const recheck = await recheckAgainst(dir, ref, flags, (options) => withSwitches(options, flags), onProgress);
  const { report, fixed, open, notices, base } = recheck;
  const verdict = verdictOf(report, checks, { fixed });
  const { migrations, verification } = report;
  const summary = [...notices.map(oneLine), terminalProgress(report, checks, stdoutColors(), { fixed })].join('\n\n');
  return {
    json: { verdict, reviewed: migrations.map(({ id }) => id), findings: byUrgency(open), verification, notices },
    text: (flags.brief && brief(report, { base }, { fixed })) || summary,
    failed: verdict.state === 'needs-work' || verdict.state === 'blocked',
  };
}
