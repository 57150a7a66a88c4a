import { ConfigError } from '../config/error.js';
import { pathMatcher } from '../config/path-matcher.js';
import { isAccessLost } from '../github/errors.js';
import { type Listing, listFiles } from '../github/files.js';
import { listPulls } from '../github/pulls.js';
import type { Repository } from '../github/repositories.js';
import { unreadableError, withoutIgnored } from '../migrate/detect.js';
import { messageOf } from '../user-error.js';
import { readConfig, SharedConfigError, sharedRepository } from './organisation/config.js';
import { ensureConfigIssue } from './organisation/config-issue.js';
import { protocolsOf } from './organisation/protocols.js';
import { type Outcome, repositoryOutcome } from './outcome.js';
import { type DetectedSdks, detectSdks, isManifestOrConfig } from './pull-request/detect.js';
import { ensurePullRequests, updateVerdicts } from './pull-request/ensure-all.js';
import { listOwnItems, type OwnItem } from './pull-request/state.js';
import { reviewPulls } from './review/review-all.js';
import type { Bot, Visit } from './visit.js';

/** GitHub dates a push to the second and by its own clock, so a fresh date may yet come to stand for a later push. */
const settlesAfterMs = 60_000;

/**
 * Brings one repository in line with what its default branch needs. Every trigger ends here, and running it again,
 * or after a crash at any point, is always safe. It throws what a later try may cure.
 */
export async function reconcile(visit: Visit): Promise<Outcome> {
  const { repository } = visit;
  try {
    return repositoryOutcome(repository, await reconcileRepository(visit));
  } catch (error) {
    if (error instanceof ConfigError) {
      if (!(error instanceof SharedConfigError)) await ensureConfigIssue(visit, await listOwnItems(repository), error);
      return repositoryOutcome(repository, { state: 'failed', detail: error.message });
    }
    if (!isAccessLost(error)) throw error;
    return repositoryOutcome(repository, {
      state: visit.named ? 'failed' : 'skipped',
      detail: `It is out of reach. ${messageOf(error)}`,
    });
  }
}

/** The outcome without a single call, where the last visit found nothing and there has been no push since. */
export function cachedOutcome(bot: Bot, repository: Repository): Outcome | undefined {
  const idle = bot.idleRepositories.get(repository.id);
  return idle?.push === lastPush(repository) ? repositoryOutcome(repository, idle.outcome) : undefined;
}

async function reconcileRepository(visit: Visit): Promise<Partial<Outcome>> {
  const { bot, repository } = visit;
  const pushIsOld = !repository.pushedAt || Date.now() - Date.parse(repository.pushedAt) > settlesAfterMs;
  const cacheUntilNextPush = (outcome: Partial<Outcome>): Partial<Outcome> => {
    if (pushIsOld) bot.idleRepositories.set(repository.id, { push: lastPush(repository), outcome });
    return outcome;
  };
  bot.idleRepositories.delete(repository.id);
  if (repository.archived) return skipped('It is archived.');
  if (repository.disabled) return skipped('It is disabled.');
  const listing = await listFiles(repository, isManifestOrConfig);
  if (!listing) return cacheUntilNextPush(skipped('It is empty. Push a first commit, then run again.'));
  if (repository.fork && !visit.named && !(await readConfig(visit, listing)).forks) {
    return skipped('It is a fork. Name it with `--repo`, or set `forks: true`.');
  }

  const sized = { ...visit, checkoutBytes: listing.bytes };
  const found = await detectSdks(sized, listing);
  const { sdkManifests, outdated, unreadable } = found;
  const matters = sdkManifests.size + outdated.length + unreadable.length > 0 || repository.name === sharedRepository;
  // Most repositories end here, after a call for the tree and one for each manifest.
  const own = matters || repository.openCount > 0 ? await listOwnItems(repository) : [];
  if (matters || own.some(({ state }) => state === 'open')) return reconcileMigrations(sized, listing, found, own);
  return cacheUntilNextPush({});
}

async function reconcileMigrations(
  visit: Visit,
  listing: Listing,
  found: DetectedSdks,
  own: readonly OwnItem[],
): Promise<Partial<Outcome>> {
  const config = await readConfig(visit, listing);
  await ensureConfigIssue(visit, own);
  if (!config.enabled) return skipped('It is switched off in the config.');

  const detected = { ...found, ...withoutIgnored(found, pathMatcher(config.ignorePaths)) };
  const openPulls = await listPulls(visit.repository, { state: 'open' });
  const context = { ...visit, config, detected, own, openPulls };
  const ensured = await ensurePullRequests(context);
  await reviewPulls(context, ensured);
  const migrations = await updateVerdicts(ensured);

  const protocols = visit.forOverview ? await protocolsOf(context, listing) : undefined;
  const known = { outdated: detected.outdated, migrations, protocols };
  const [broken] = detected.unreadable;
  if (broken && !detected.outdated.some(({ migration, optIn }) => migration && !optIn)) {
    return { ...known, state: 'failed', detail: unreadableError(broken).message };
  }
  const manual = [...new Set(detected.outdated.filter(({ migration }) => !migration).map(({ name }) => `\`${name}\``))];
  if (manual.length === 0) return known;
  return { ...known, state: 'unsupported', detail: `Outdated Python SDK: ${manual.join(', ')}.` };
}

function lastPush({ defaultBranch, pushedAt }: Repository): string {
  return `${defaultBranch} ${pushedAt}`;
}

function skipped(detail: string): Partial<Outcome> {
  return { state: 'skipped', detail };
}
