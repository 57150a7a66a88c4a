import picomatch from 'picomatch';
import type { Config } from '../../config/config.js';
import { parseSchedule, type Schedule } from '../../config/schedule.js';
import { counted } from '../../report/plain-text.js';
import { hasOpenPull, type MigrationOutcome, type Outcome } from '../outcome.js';

// The organisation's say in which repositories get a pull request, and when.

export const excludedDetail = "It is not among the `repositories` of the organisation's config.";

/** A leading `!` excludes. With only such patterns, all other names match. */
export function nameMatcher(globs: readonly string[]): (name: string) => boolean {
  const included = globs.filter((glob) => !glob.startsWith('!'));
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const matches = picomatch(included.length > 0 ? included : '*', { ignore, dot: true, nocase: true });
  return (name) => matches(name);
}

export function isIncluded({ repositories }: Config, name: string): boolean {
  return !repositories || nameMatcher(repositories)(name);
}

function scheduleOf({ schedule }: Config): Schedule | undefined {
  const parsed = schedule && parseSchedule(schedule);
  return typeof parsed === 'object' ? parsed : undefined;
}

/** When new pull requests may next open. Undefined if they may now. */
export function closedUntil(config: Config): Date | undefined {
  const [schedule, now] = [scheduleOf(config), new Date()];
  return schedule && !schedule.isOpen(now) ? schedule.nextOpening(now) : undefined;
}

export function scheduleDetail(opening: Date): string {
  return `The schedule next allows it on ${opening.toISOString().slice(0, 16).replace('T', ' at ')} UTC.`;
}

export function limitDetail({ openLimit = 0 }: Config): string {
  return `The organisation allows ${counted(openLimit, 'open pull request')} at a time.`;
}

/** How many more may open. */
export function freePlaces({ openLimit = Number.POSITIVE_INFINITY }: Config, outcomes: readonly Outcome[]): number {
  const isOpen = (each: MigrationOutcome): boolean => hasOpenPull(each) || each.stillOpen === true;
  return Math.max(0, openLimit - outcomes.flatMap(({ migrations }) => migrations).filter(isOpen).length);
}

/** How many of its migrations wait for nothing but their turn. */
export function dueCount({ migrations }: Outcome): number {
  return migrations.filter(isDue).length;
}

export function isDue({ state, snoozedUntil }: MigrationOutcome): boolean {
  return state === 'waiting' && !snoozedUntil;
}

/** A scan opens nothing, so it has not met the limit. This says where the limit is what holds a repository back. */
export function withLimitShown(config: Config, outcomes: readonly Outcome[]): Outcome[] {
  if (freePlaces(config, outcomes) > 0) return [...outcomes];
  const explained = (each: MigrationOutcome): MigrationOutcome =>
    isDue(each) ? { ...each, detail: each.detail ?? limitDetail(config) } : each;
  return outcomes.map((outcome) => ({ ...outcome, migrations: outcome.migrations.map(explained) }));
}
