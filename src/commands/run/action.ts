import { outcomeText, overviewText } from '../../bot/organisation/dashboard/terminal.js';
import { colouredDiff } from '../../report/diff.js';
import { terminalReport } from '../../report/terminal.js';
import { checks } from '../../verify/checks/index.js';
import { print, printJson, stdoutColors } from '../output.js';
import type { RunFlags } from './command.js';
import { withSession } from './session.js';
import { type RunResult, runTarget } from './target.js';

export async function run(flags: RunFlags): Promise<void> {
  const result = await withSession((session) => runTarget(flags, session));
  if (flags.json) printJson({ repositories: result.outcomes, dashboard: result.dashboard });
  else printResult(result, flags);
}

export function printResult({ outcomes, prepared = [], dashboard }: RunResult, { repo, dryRun }: RunFlags): void {
  if (!repo) {
    print(`${overviewText(outcomes, !dryRun)}\n${dashboard ? `\nDashboard: ${dashboard}\n` : ''}`);
    return;
  }
  const colors = stdoutColors();
  for (const { changes, report } of dryRun ? prepared.filter(({ report }) => report.migrations.length > 0) : []) {
    print(`${colouredDiff(changes, colors)}\n${terminalReport(report, checks, colors, { written: false })}\n`);
  }
  for (const outcome of outcomes) {
    const stream = outcome.state === 'failed' ? process.stderr : process.stdout;
    stream.write(`${outcomeText(outcome, !dryRun)}\n`);
  }
}
