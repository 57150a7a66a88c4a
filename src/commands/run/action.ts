import { readSharedConfig } from '../../bot/config/remote.js';
import { publishDashboard } from '../../bot/dashboard/publish.js';
import { outcomeText, overviewText } from '../../bot/dashboard/terminal.js';
import { patiently, type RunOptions, visitAll } from '../../bot/organisation.js';
import type { Outcome } from '../../bot/outcome.js';
import { signIn } from '../../github/access.js';
import { getRepository } from '../../github/repositories.js';
import type { Plan } from '../../migrate/options.js';
import { colouredDiff } from '../../report/diff.js';
import { terminalReport } from '../../report/terminal.js';
import { UsageError, UserError } from '../../user-error.js';
import { reportFailure } from '../failure.js';
import { printJson, stdoutColors } from '../output.js';
import type { RunFlags } from './command.js';
import { visitOwner, withRun } from './session.js';

export async function run(flags: RunFlags): Promise<void> {
  const settings = {
    mode: flags.dryRun ? 'dry-run' : 'write',
    allowance: flags.limit === undefined ? undefined : { remaining: flags.limit },
  } as const;
  if (flags.repo) return runRepository(flags.repo, settings, flags);
  if (flags.org) return runOwner(flags.org, settings, flags);
  throw new UsageError('Say where to run: --repo OWNER/NAME or --org NAME.');
}

type Settings = Pick<RunOptions, 'mode' | 'allowance'>;

async function runRepository(fullName: string, settings: Settings, { json, dryRun }: RunFlags): Promise<void> {
  const [owner = '', name = ''] = fullName.split('/');
  const plans: Plan[] = [];
  const outcomes = await withRun(async (session) => {
    const access = await patiently(() => signIn(process.env, owner, name), session);
    const repository = await patiently(() => getRepository(access, owner, name), session);
    if (!repository) throw new UserError(`${fullName} was not found. Check the name, and that the token may read it.`);
    return visitAll([repository], {
      ...session,
      ...settings,
      named: true,
      onPlan: (plan) => plans.push(plan),
      onProgress: (_done, _repository, text) => session.show(text),
    });
  });

  if (json) printJson({ repositories: outcomes });
  else {
    const colors = stdoutColors();
    for (const { changes, report } of dryRun ? plans.filter(({ report }) => report.migrations.length > 0) : []) {
      process.stdout.write(`${colouredDiff(changes, colors)}\n${terminalReport(report, colors, { written: false })}\n`);
    }
    for (const outcome of outcomes) {
      const stream = outcome.state === 'failed' ? process.stderr : process.stdout;
      stream.write(`${outcomeText(outcome, !dryRun)}\n`);
    }
  }
  failIfAnyFailed(outcomes);
}

async function runOwner(owner: string, settings: Settings, flags: RunFlags): Promise<void> {
  const { outcomes, dashboard } = await withRun(async (session) => {
    const { access, outcomes } = await visitOwner(owner, flags, session, settings);
    // A part of the organisation would pass for the whole.
    if (flags.dryRun || flags.match || flags.topic) return { outcomes };
    const publish = async (): Promise<string | undefined> => {
      const { dashboard } = await readSharedConfig(session.bot, access, owner);
      return dashboard && publishDashboard(access, owner, dashboard, outcomes);
    };
    const failed = (error: unknown): undefined => {
      session.show('');
      process.exitCode = reportFailure(error);
    };
    return { outcomes, dashboard: await patiently(publish, session).catch(failed) };
  });

  if (flags.json) printJson({ repositories: outcomes, dashboard });
  else
    process.stdout.write(`${overviewText(outcomes, !flags.dryRun)}\n${dashboard ? `\nDashboard: ${dashboard}\n` : ''}`);
  failIfAnyFailed(outcomes);
}

function failIfAnyFailed(outcomes: readonly Outcome[]): void {
  if (outcomes.some(({ state }) => state === 'failed')) process.exitCode = 1;
}
