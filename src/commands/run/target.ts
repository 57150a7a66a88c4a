import { readSharedConfig } from '../../bot/organisation/config.js';
import { ensureDashboard } from '../../bot/organisation/dashboard/publish.js';
import { type RunOptions, reconcileAll, withRetries } from '../../bot/organisation/reconcile-all.js';
import type { Outcome } from '../../bot/outcome.js';
import { signIn } from '../../github/access.js';
import { getRepository } from '../../github/repositories.js';
import type { PreparedMigration } from '../../migrate/options.js';
import { UsageError, UserError } from '../../user-error.js';
import { reportFailure } from '../failure.js';
import type { RunFlags } from './command.js';
import { reconcileOwner, type Session } from './session.js';

export interface RunResult {
  readonly outcomes: readonly Outcome[];
  /** Only for one repository. */
  readonly prepared?: readonly PreparedMigration[];
  /** Its address. */
  readonly dashboard?: string;
}

type RunMode = Pick<RunOptions, 'mode' | 'allowance'>;

/** Reconciles the repository or the owner that the flags name, and sets the exit code. */
export async function runTarget(flags: RunFlags, session: Session): Promise<RunResult> {
  const runMode: RunMode = {
    mode: flags.dryRun ? 'dry-run' : 'write',
    allowance: flags.limit === undefined ? undefined : { remaining: flags.limit },
  };
  const result = flags.repo
    ? await runRepository(flags.repo, runMode, session)
    : flags.org && (await runOwner(flags.org, runMode, session, flags));
  if (!result) throw new UsageError('Say where to run: --repo OWNER/NAME or --org NAME.');
  if (result.outcomes.some(({ state }) => state === 'failed')) process.exitCode = 1;
  return result;
}

async function runRepository(fullName: string, runMode: RunMode, session: Session): Promise<RunResult> {
  const [owner = '', name = ''] = fullName.split('/');
  const access = await withRetries(() => signIn(process.env, owner, name), session);
  const repository = await withRetries(() => getRepository(access, owner, name), session);
  if (!repository) throw new UserError(`${fullName} was not found. Check the name, and that the token may read it.`);
  const prepared: PreparedMigration[] = [];
  const outcomes = await reconcileAll([repository], {
    ...session,
    ...runMode,
    named: true,
    onPrepared: (each) => prepared.push(each),
    onProgress: (_done, _repository, text) => session.show(text),
  });
  return { outcomes, prepared };
}

async function runOwner(owner: string, runMode: RunMode, session: Session, flags: RunFlags): Promise<RunResult> {
  const { access, outcomes } = await reconcileOwner(owner, flags, session, runMode);
  // A part of the organisation would pass for the whole.
  if (flags.dryRun || flags.match || flags.topic) return { outcomes };
  const publish = async (): Promise<string | undefined> => {
    const { dashboard } = await readSharedConfig(session, access, owner);
    return dashboard && ensureDashboard(session.bot, access, owner, dashboard, outcomes);
  };
  const failed = (error: unknown): undefined => {
    session.show('');
    process.exitCode = reportFailure(error);
  };
  return { outcomes, dashboard: await withRetries(publish, session).catch(failed) };
}
