import { readPolicy } from '../../bot/organisation/config.js';
import { progressBar } from '../../bot/organisation/dashboard/overview.js';
import { takeInventory } from '../../bot/organisation/inventory/inventory.js';
import { nameMatcher } from '../../bot/organisation/policy.js';
import { type RunOptions, withRetries } from '../../bot/organisation/reconcile-all.js';
import { reconcileOrganisation } from '../../bot/organisation/reconcile-organisation.js';
import type { Outcome } from '../../bot/outcome.js';
import { createBot, type Log, silentLog } from '../../bot/visit.js';
import { type Access, signIn } from '../../github/access.js';
import { listRepositories, type Repository } from '../../github/repositories.js';
import { printable } from '../../report/plain-text.js';
import { sweepScratch } from '../../sandbox/scratch.js';
import { UserError } from '../../user-error.js';
import { print } from '../output.js';
import { startProgress } from '../progress.js';
import type { OrgFlags } from './command.js';

export interface Session extends Pick<RunOptions, 'bot' | 'log' | 'signal' | 'onRateLimit'> {
  /** Replaces the progress line. */
  show(text: string): void;
}

/** What every command that talks to GitHub runs inside: progress, warnings, and a clean end on Ctrl-C. */
export async function withSession<T>(work: (session: Session) => Promise<T>): Promise<T> {
  let progress = startProgress();
  const clear = (): void => {
    progress.stop();
    progress = startProgress();
  };
  const say = (line: string): void => {
    clear();
    print(`${printable(line)}\n`, process.stderr);
  };
  const warn: Log['warn'] = (fields, message) => say(`warning: ${[message, ...Object.values(fields)].join(': ')}`);

  const abort = new AbortController();
  const interrupt = (): void => abort.abort(new UserError('Interrupted. Run again to go on from here.'));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    await sweepScratch();
    return await work({
      bot: createBot(),
      log: { ...silentLog, warn, error: warn },
      signal: abort.signal,
      onRateLimit: (waitMs) => say(`GitHub's rate limit is used up. Waiting ${Math.ceil(waitMs / 1000)} s.`),
      show: (text) => (text ? progress.update(text) : clear()),
    });
  } catch (error) {
    throw abort.signal.reason ?? error;
  } finally {
    progress.stop();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}

export async function reconcileOwner(
  owner: string,
  flags: OrgFlags,
  session: Session,
  settings: Pick<RunOptions, 'mode' | 'allowance'>,
): Promise<{ readonly access: Access; readonly outcomes: Outcome[] }> {
  session.show(`Listing the repositories of ${owner}`);
  const access = await withRetries(() => signIn(process.env, owner), session);
  const repositories = await withRetries(() => listRepositories(access, owner), session);
  const config = await withRetries(() => readPolicy(session, access, owner), session);
  const isChosen = filterOf(flags);
  const progressOf = (total: number): RunOptions['onProgress'] => {
    return (done, { name }, text) => session.show(`${progressBar(done, total)} ${done}/${total} ${name}: ${text}`);
  };
  // A library that the flags leave out still holds up its users.
  const inventory = await takeInventory(repositories, config, {
    ...session,
    onProgress: progressOf(repositories.length),
  });
  const options = {
    ...session,
    ...settings,
    forOverview: true,
    onProgress: progressOf(repositories.filter(isChosen).length),
  };
  return { access, outcomes: await reconcileOrganisation({ repositories, config, inventory }, options, isChosen) };
}

function filterOf({ match = [], topic }: OrgFlags): (repository: Repository) => boolean {
  const matches = nameMatcher(match);
  return ({ name, topics }) => matches(name) && (topic?.some((each) => topics.includes(each.toLowerCase())) ?? true);
}
