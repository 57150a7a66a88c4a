import type { Repository } from '../../github/repositories.js';
import { addDays, today } from '../organisation/days.js';
import { closedUntil, dueCount, freePlaces } from '../organisation/policy.js';
import { type Organisation, toVisit } from '../organisation/reconcile-organisation.js';
import type { Outcome } from '../outcome.js';

/** No webhook tells of a release. */
const releasePollMs = 60 * 60_000;

/**
 * The repositories that may open a pull request now, and how many each. Until they have, the same ones are named again,
 * so jobs that run side by side stay within the limit.
 */
export function turnsOf(organisation: Organisation, outcomes: readonly Outcome[]): [Repository, number][] {
  const byName = new Map(outcomes.map((outcome) => [outcome.repository, outcome]));
  let free = closedUntil(organisation.config) ? 0 : freePlaces(organisation.config, outcomes);
  return toVisit(organisation).flatMap((repository): [Repository, number][] => {
    const outcome = byName.get(repository.fullName);
    const failsWhole = outcome?.state === 'failed' && outcome.detail !== undefined;
    const places = outcome && !failsWhole ? Math.min(free, dueCount(outcome)) : 0;
    free -= places;
    return places > 0 ? [[repository, places]] : [];
  });
}

/** How soon time alone may bring a repository's turn, if it can before the next daily sweep. */
export function nextLookMs({ config }: Organisation, outcomes: readonly Outcome[]): number | undefined {
  const migrations = outcomes.flatMap((outcome) => outcome.migrations);
  const opening = outcomes.some((outcome) => dueCount(outcome) > 0) ? closedUntil(config) : undefined;
  const awaitsRelease = migrations.some(({ waitsFor }) => waitsFor?.some(({ until }) => until === 'released'));
  const delays = [
    // A timer holds no more than 24 days.
    ...(opening ? [Math.min(Number(opening), Date.parse(addDays(today(), 7))) - Date.now()] : []),
    ...(awaitsRelease ? [releasePollMs] : []),
  ];
  return delays.length > 0 ? Math.min(...delays) : undefined;
}
