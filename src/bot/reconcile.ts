import type { Config } from '../config/config.js';
import { ConfigError } from '../config/error.js';
import { pathMatcher } from '../config/path-matcher.js';
import { hasStatus, isAccessLost } from '../github/errors.js';
import { type Listing, listFiles } from '../github/files.js';
import { listPulls } from '../github/pulls.js';
import { getRepository } from '../github/repositories.js';
import { type Outdated, unreadableError, withoutIgnored } from '../migrate/detect.js';
import { messageOf } from '../user-error.js';
import { readConfig, SharedConfigError, sharedRepository } from './organisation/config.js';
import { ensureConfigIssue } from './organisation/config-issue.js';
import { linksOf } from './organisation/inventory/inventory.js';
import { hasSdk } from './organisation/inventory/survey.js';
import { upstreamOf } from './organisation/inventory/upstream.js';
import { excludedDetail, isIncluded } from './organisation/policy.js';
import { ownersOf, withProgress } from './organisation/progress.js';
import { protocolsOf } from './organisation/protocols.js';
import { endSnoozes } from './organisation/snooze.js';
import { turnTaker } from './organisation/turn.js';
import { type Outcome, repositoryOutcome } from './outcome.js';
import { mendOwnItems, type OwnItem } from './own-items.js';
import { type DetectedSdks, detectSdks, isListed } from './pull-request/detect.js';
import { ensurePullRequests, updateVerdicts } from './pull-request/ensure-all.js';
import { reviewPulls } from './review/review-all.js';
import { rememberIdle, rememberSettled } from './unchanged.js';
import type { Visit } from './visit.js';

const pullsOffDetail =
  'It needs a migration, and pull requests are switched off. Switch them on under Settings → General → Features, or set `enabled: false`.';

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
      if (!(error instanceof SharedConfigError)) await ensureConfigIssue(visit, await mendOwnItems(visit), error);
      return repositoryOutcome(repository, { state: 'failed', detail: error.message });
    }
    if (!isAccessLost(error)) throw error;
    // GitHub also answers 404 for one feature that is switched off, in a repository that is still there.
    if (hasStatus(error, 404) && (await getRepository(repository.access, repository.owner, repository.name))) {
      return repositoryOutcome(repository, {
        state: 'failed',
        detail: `Part of it could not be read. ${error.message}`,
      });
    }
    return repositoryOutcome(repository, {
      state: visit.named ? 'failed' : 'skipped',
      detail: `It is out of reach. ${messageOf(error)}`,
    });
  }
}

async function reconcileRepository(visit: Visit): Promise<Partial<Outcome>> {
  const { bot, repository } = visit;
  const began = Date.now();
  const cacheUntilNextPush = (outcome: Partial<Outcome>): Partial<Outcome> => {
    rememberIdle(visit, began, outcome);
    return outcome;
  };
  bot.idleRepositories.delete(repository.id);
  if (repository.archived) return skipped('It is archived.');
  if (repository.disabled) return skipped('It is disabled.');
  const listing = await listFiles(repository, isListed);
  if (!listing) return cacheUntilNextPush(skipped('It is empty. Push a first commit, then run again.'));
  if (repository.fork && !visit.named && !(await readConfig(visit, listing)).forks) {
    return skipped('It is a fork. Name it with `--repo`, or set `forks: true`.');
  }

  const sized = { ...visit, checkoutBytes: listing.bytes };
  const found = await detectSdks(sized, listing);
  const matters = hasSdk(found) || linksOf(visit.inventory, found).length > 0 || repository.name === sharedRepository;
  if (hasSdk(found) && bot.surveyed.get(repository.id)?.isPlain) bot.surveyed.delete(repository.id);
  // Most repositories end here, after a call for the tree and one for each manifest and lockfile.
  const own = matters || repository.openCount > 0 ? await mendOwnItems(visit) : [];
  if (!matters && own.every(({ state }) => state !== 'open')) return cacheUntilNextPush({});

  const config = await readConfig(visit, listing);
  const outcome = await reconcileMigrations({ ...sized, config }, listing, found, own);
  rememberSettled(visit, began, listing, config, outcome);
  return outcome;
}

async function reconcileMigrations(
  visit: Visit & { readonly config: Config },
  listing: Listing,
  found: DetectedSdks,
  ownBefore: readonly OwnItem[],
): Promise<Partial<Outcome>> {
  const { config } = visit;
  await ensureConfigIssue(visit, ownBefore);
  if (!isIncluded(config, visit.repository.name)) return skipped(excludedDetail);
  if (!config.enabled) return skipped('It is switched off in the config.');

  const ignored = pathMatcher(config.ignorePaths);
  const upstream = await upstreamOf(visit, found, ownBefore, ignored);
  const direct = withoutIgnored(found, ignored);
  const raises = upstream.outdated.filter(({ carrier }) => carrier?.release);
  const detected = { ...found, ...direct, outdated: [...direct.outdated, ...raises] };
  const { hasPulls } = visit.repository;
  const isWanted = ({ migration, optIn }: Outdated): boolean =>
    Boolean(migration && (config.migrations[migration] ?? !optIn));
  if (!hasPulls && detected.outdated.some(isWanted)) {
    return { state: 'failed', detail: pullsOffDetail, outdated: detected.outdated };
  }
  const whyNotYet = turnTaker(visit, upstream);
  const known = { ...visit, detected, libraries: upstream.libraries, whyNotYet };
  const own = await endSnoozes({ ...known, own: ownBefore });
  const openPulls = hasPulls ? await listPulls(visit.repository, { state: 'open' }) : [];
  const context = { ...known, own, openPulls };
  const ensured = hasPulls ? await ensurePullRequests(context) : [];
  await reviewPulls(context, ensured);
  const migrations = await withProgress(context, await updateVerdicts(ensured), upstream);

  const outcome = {
    outdated: [...direct.outdated, ...upstream.outdated],
    migrations,
    deadline: config.deadline,
    protocols: visit.forOverview ? await protocolsOf(context, listing) : undefined,
    owners: visit.forOverview ? await ownersOf(context, listing, upstream, migrations) : undefined,
  };
  const [broken] = detected.unreadable;
  if (broken && !detected.outdated.some(({ migration, optIn }) => migration && !optIn)) {
    return { ...outcome, state: 'failed', detail: unreadableError(broken).message };
  }
  const manual = [...new Set(detected.outdated.filter(({ migration }) => !migration).map(({ name }) => `\`${name}\``))];
  if (manual.length === 0) return outcome;
  return { ...outcome, state: 'unsupported', detail: `Outdated Python SDK: ${manual.join(', ')}.` };
}

function skipped(detail: string): Partial<Outcome> {
  return { state: 'skipped', detail };
}
