import { readSharedConfig } from '../../bot/config/remote.js';
import { publishDashboard } from '../../bot/dashboard/publish.js';
import { patiently, type RunOptions, visitAll } from '../../bot/organisation.js';
import type { Outcome } from '../../bot/outcome.js';
import { signIn } from '../../github/access.js';
import { getRepository } from '../../github/repositories.js';
import type { Plan } from '../../migrate/options.js';
import { UsageError, UserError } from '../../user-error.js';
import { reportFailure } from '../failure.js';
import type { RunFlags } from './command.js';
import { type Session, visitOwner } from './session.js';

export interface RunResult {
  readonly outcomes: readonly Outcome[];
  /** Only for one repository. */
  readonly plans?: readonly Plan[];
  /** Its address. */
  readonly dashboard?: string;
}

type Settings = Pick<RunOptions, 'mode' | 'allowance'>;

/** Reconciles the repository or the owner that the flags name, and sets the exit code. */
export async function runTarget(flags: RunFlags, session: Session): Promise<RunResult> {
  const settings: Settings = {
    mode: flags.dryRun ? 'dry-run' : 'write',
    allowance: flags.limit === undefined ? undefined : { remaining: flags.limit },
  };
  const result = flags.repo
    ? await runRepository(flags.repo, settings, session)
    : flags.org && (await runOwner(flags.org, settings, session, flags));
  if (!result) throw new UsageError('Say where to run: --repo OWNER/NAME or --org NAME.');
  if (result.outcomes.some(({ state }) => state === 'failed')) process.exitCode = 1;
  return result;
}

async function runRepository(fullName: string, settings: Settings, session: Session): Promise<RunResult> {
  const [owner = '', name = ''] = fullName.split('/');
  const access = await patiently(() => signIn(process.env, owner, name), session);
  const repository = await patiently(() => getRepository(access, owner, name), session);
  if (!repository) throw new UserError(`${fullName} was not found. Check the name, and that the token may read it.`);
  const plans: Plan[] = [];
  const outcomes = await visitAll([repository], {
    ...session,
    ...settings,
    named: true,
    onPlan: (plan) => plans.push(plan),
    onProgress: (_done, _repository, text) => session.show(text),
  });
  return { outcomes, plans };
}

async function runOwner(owner: string, settings: Settings, session: Session, flags: RunFlags): Promise<RunResult> {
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
}
