import { counted } from '../../../report/plain-text.js';
import { hasOpenPull, type MigrationOutcome, type Outcome, type Wait } from '../../outcome.js';
import { dayOf, daysBetween } from '../days.js';

// What every view says of one repository. Text is plain, and backticks mark code.

const untilWords: Record<Wait['until'], string> = {
  migrated: 'to be migrated',
  released: 'to be released',
  raised: 'to be raised to a release without the old SDK',
};

/** The migrations that are worth a mention beside a repository's name. */
export function migrationsToShow({ migrations }: Outcome): MigrationOutcome[] {
  return migrations.filter(({ state, action }) => action || (state !== 'current' && state !== 'available'));
}

export function blockerCount({ blockers = {} }: MigrationOutcome): number {
  return Object.values(blockers).reduce((sum, count) => sum + count, 0);
}

export function ownersOf({ owners, migrations }: Outcome): readonly string[] {
  return owners ?? [...new Set(migrations.flatMap((each) => each.owners ?? []))];
}

/** The days since its oldest pull request or issue that is still to be dealt with was opened. */
export function ageOf({ migrations }: Outcome, today: string): number | undefined {
  const pending = migrations.filter(
    (each) => hasOpenPull(each) || each.stillOpen || ['blocked', 'waiting'].includes(each.state),
  );
  const [first] = pending.flatMap(({ openedAt }) => openedAt ?? []).sort();
  return first === undefined ? undefined : Math.max(0, daysBetween(dayOf(first), today));
}

/** The day on which its last pull request was merged, if it is migrated. */
export function migratedOn({ state, migrations }: Outcome): string | undefined {
  const last = migrations
    .flatMap(({ mergedAt }) => mergedAt ?? [])
    .sort()
    .at(-1);
  return state === 'merged' && last ? dayOf(last) : undefined;
}

/** Its deadline, while its default branch has an old SDK. A migration that runs on request has none. */
export function deadlineOf({ state, deadline, outdated, migrations }: Outcome): string | undefined {
  const hasOldSdk = outdated.some(({ optIn }) => !optIn) || migrations.some(({ waitsFor }) => waitsFor);
  return hasOldSdk && state !== 'skipped' ? deadline : undefined;
}

/** 0 up to and on the deadline. */
export function daysLate(outcome: Outcome, today: string): number {
  return Math.max(0, daysBetween(deadlineOf(outcome) ?? today, today));
}

export function waitText({ name, until, detail }: Wait): string {
  return `\`${name}\` ${untilWords[until]}${detail ? ` (${detail})` : ''}`;
}

/** What has to happen next, and then what it also waits for. */
export function nextSteps(migration: MigrationOutcome): string[] {
  const { state, detail, waitsFor = [] } = migration;
  const own = ownStep(migration);
  const waits = state === 'refused' ? [] : waitsFor.map(waitText);
  return [...(own ? [own] : []), ...waits, ...(detail ? [detail] : [])];
}

function ownStep(migration: MigrationOutcome): string | undefined {
  const { state, detail, snoozedUntil } = migration;
  const blockers = blockerCount(migration);
  if (snoozedUntil) return `the end of its snooze, on ${snoozedUntil}`;
  if (state === 'ready') return 'a merge';
  if (state === 'review') return 'a review';
  if (state === 'waiting') return 'its pull request';
  if (state !== 'needs-work' && state !== 'blocked') return undefined;
  if (blockers > 0) return `${counted(blockers, 'blocker')} to be mended`;
  return detail && state === 'blocked' ? undefined : 'a fix';
}
