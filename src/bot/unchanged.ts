import type { Config } from '../config/config.js';
import type { Listing } from '../github/files.js';
import { lastIssueUpdate } from '../github/issues.js';
import type { Repository } from '../github/repositories.js';
import { readConfig } from './organisation/config.js';
import { linksOf } from './organisation/inventory/inventory.js';
import { hasOpenPull, type Outcome, repositoryOutcome } from './outcome.js';
import { digest } from './pull-request/marker.js';
import type { Visit } from './visit.js';

// An ETag holds for one token, and the app's last an hour. So from one sweep to the next, only dates can save calls.

/** A visit to a repository that has an SDK, or something of ours. */
export interface SettledVisit {
  readonly began: number;
  readonly push: string;
  readonly listing: Listing;
  readonly config: string;
  readonly libraries?: string;
  readonly outcome: Outcome;
}

/** GitHub gives dates to the second and by its own clock, so a fresh one may yet come to stand for a later change. */
const settlesAfterMs = 60_000;

export const isBefore = (date: string | undefined, time: number): boolean =>
  !date || time - Date.parse(date) > settlesAfterMs;

export const lastPush = ({ defaultBranch, pushedAt }: Repository): string => `${defaultBranch} ${pushedAt}`;

/** A scan answers no command, and only an overview tells the protocol. */
const keyOf = ({ repository, mode, forOverview = false }: Visit): string => `${repository.id} ${mode} ${forOverview}`;

/** What the organisation's libraries that it uses have declared. Undefined when it uses none. */
function librariesDigest({ inventory, repository }: Visit): string | undefined {
  const detected = inventory?.surveyed.get(repository.id)?.detected;
  const links = detected ? linksOf(inventory, detected) : [];
  return links.length > 0
    ? digest(links.map(({ library }) => [library.name, library.version, library.dependencies]))
    : undefined;
}

/** For a repository with nothing of interest to us: only a push can change that. */
export function rememberIdle({ bot, repository }: Visit, began: number, outcome: Partial<Outcome>): void {
  if (isBefore(repository.pushedAt, began))
    bot.idleRepositories.set(repository.id, { push: lastPush(repository), outcome });
}

/** Not with an open pull request, whose CI moves no date, nor with work left over. */
export function rememberSettled(
  visit: Visit,
  began: number,
  listing: Listing,
  config: Config,
  found: Partial<Outcome>,
): void {
  const { bot, repository } = visit;
  const outcome = repositoryOutcome(repository, found);
  const isPending = outcome.migrations.some(
    (each) =>
      hasOpenPull(each) || each.action || each.state === 'waiting' || each.waitsFor?.some((wait) => wait.repository),
  );
  if (isPending || outcome.state === 'failed' || !isBefore(repository.pushedAt, began)) return;
  const inputs = { push: lastPush(repository), config: digest(config), libraries: librariesDigest(visit) };
  bot.settledVisits.set(keyOf(visit), { began, listing, outcome, ...inputs });
}

/** The outcome of the last such visit, if nothing has happened since that could change it. */
export async function unchangedOutcome(visit: Visit): Promise<Outcome | undefined> {
  const { bot, repository } = visit;
  const libraries = librariesDigest(visit);
  const surveyed = visit.inventory?.surveyed.get(repository.id);
  if (surveyed?.isPlain && !libraries) {
    rememberIdle(visit, surveyed.began, {});
    return repositoryOutcome(repository, {});
  }
  const idle = bot.idleRepositories.get(repository.id);
  if (!libraries && idle?.push === lastPush(repository)) return repositoryOutcome(repository, idle.outcome);

  const settled = bot.settledVisits.get(keyOf(visit));
  if (settled?.push !== lastPush(repository) || !isBefore(repository.updatedAt, settled.began)) return undefined;
  if (settled.libraries !== libraries) return undefined;
  try {
    const isQuiet = isBefore(await lastIssueUpdate(repository), settled.began);
    // It may come from other repositories, whose dates say nothing here.
    return isQuiet && digest(await readConfig(visit, settled.listing)) === settled.config ? settled.outcome : undefined;
  } catch {
    // The full visit meets the same fault, and knows what to make of it.
    return undefined;
  }
}
