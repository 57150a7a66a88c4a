import { type Listing, listFiles } from '../github/files.js';
import { listOpenPulls } from '../github/pulls.js';
import type { Repository } from '../github/repositories.js';
import { unreadableError } from '../migrate/detect.js';
import { pathMatcher } from '../migrate/tree/globs.js';
import { messageOf } from '../user-error.js';
import type { Bot, Visit } from './bot.js';
import type { Config } from './config/config.js';
import { ConfigError } from './config/error.js';
import { readConfig, SharedConfigError, sharedRepository } from './config/remote.js';
import { reportConfig } from './config/report.js';
import { isAccessLost } from './failure.js';
import { listOwnItems, type OwnItem } from './life/observe.js';
import { type Outcome, outcomeOf } from './outcome.js';
import { protocolsOf } from './protocols.js';
import { reviewPulls } from './review/step.js';
import { isSurveyed, type Survey, survey } from './survey.js';
import { tendMigrations } from './tend.js';

/** GitHub dates a push to the second and by its own clock, so a fresh date may yet come to stand for a later push. */
const settlesAfterMs = 60_000;

/**
 * Brings one repository in line with what its default branch needs. Every trigger ends here, and running it again,
 * or after a crash at any point, is always safe. It throws what a later try may cure.
 */
export async function reconcile(visit: Visit): Promise<Outcome> {
  const { repository } = visit;
  try {
    return outcomeOf(repository, await visitRepository(visit));
  } catch (error) {
    if (error instanceof ConfigError) {
      if (!(error instanceof SharedConfigError)) await reportConfig(visit, await listOwnItems(repository), error);
      return outcomeOf(repository, { state: 'failed', detail: error.message });
    }
    if (!isAccessLost(error)) throw error;
    return outcomeOf(repository, {
      state: visit.named ? 'failed' : 'skipped',
      detail: `It is out of reach. ${messageOf(error)}`,
    });
  }
}

/** The outcome without a single call, where the last visit found nothing and there has been no push since. */
export function settledOutcome(bot: Bot, repository: Repository): Outcome | undefined {
  const settled = bot.settled.get(repository.id);
  return settled?.push === lastPush(repository) ? outcomeOf(repository, settled.outcome) : undefined;
}

async function visitRepository(visit: Visit): Promise<Partial<Outcome>> {
  const { bot, repository } = visit;
  const pushIsOld = !repository.pushedAt || Date.now() - Date.parse(repository.pushedAt) > settlesAfterMs;
  const settle = (outcome: Partial<Outcome>): Partial<Outcome> => {
    if (pushIsOld) bot.settled.set(repository.id, { push: lastPush(repository), outcome });
    return outcome;
  };
  bot.settled.delete(repository.id);
  if (repository.archived) return skipped('It is archived.');
  if (repository.disabled) return skipped('It is disabled.');
  const listing = await listFiles(repository, isSurveyed);
  if (!listing) return settle(skipped('It is empty. Push a first commit, then run again.'));
  if (repository.fork && !visit.named && !(await readConfig(visit, listing)).forks) {
    return skipped('It is a fork. Name it with `--repo`, or set `forks: true`.');
  }

  const sized = { ...visit, checkoutBytes: listing.bytes };
  const found = await survey(sized, listing);
  const { sdkManifests, outdated, unreadable } = found;
  const matters = sdkManifests.size + outdated.length + unreadable.length > 0 || repository.name === sharedRepository;
  // Most repositories end here, after a call for the tree and one for each manifest.
  const own = matters || repository.openCount > 0 ? await listOwnItems(repository) : [];
  if (matters || own.some(({ state }) => state === 'open')) return visitRelevant(sized, listing, found, own);
  return settle({});
}

async function visitRelevant(
  visit: Visit,
  listing: Listing,
  found: Survey,
  own: readonly OwnItem[],
): Promise<Partial<Outcome>> {
  const config = await readConfig(visit, listing);
  await reportConfig(visit, own);
  if (!config.enabled) return skipped('It is switched off in the config.');

  const survey = withoutIgnored(found, config);
  const openPulls = await listOpenPulls(visit.repository);
  const findings = { config, survey, own, openPulls };
  const tended = await tendMigrations(visit, findings);
  await reviewPulls(visit, findings, tended);

  const protocols = visit.forOverview ? await protocolsOf(visit, listing, findings) : undefined;
  const known = { outdated: survey.outdated, migrations: tended.map(({ outcome }) => outcome), protocols };
  const [broken] = survey.unreadable;
  if (broken && !survey.outdated.some(({ migration, optIn }) => migration && !optIn)) {
    return { ...known, state: 'failed', detail: unreadableError(broken).message };
  }
  const manual = [...new Set(survey.outdated.filter(({ migration }) => !migration).map(({ name }) => `\`${name}\``))];
  if (manual.length === 0) return known;
  return { ...known, state: 'unsupported', detail: `Outdated Python SDK: ${manual.join(', ')}.` };
}

function withoutIgnored(found: Survey, { ignorePaths }: Config): Survey {
  const ignored = pathMatcher(ignorePaths);
  const counts = ({ manifest }: { manifest: string }): boolean => !ignored(manifest);
  return { ...found, outdated: found.outdated.filter(counts), unreadable: found.unreadable.filter(counts) };
}

function lastPush({ defaultBranch, pushedAt }: Repository): string {
  return `${defaultBranch} ${pushedAt}`;
}

function skipped(detail: string): Partial<Outcome> {
  return { state: 'skipped', detail };
}
