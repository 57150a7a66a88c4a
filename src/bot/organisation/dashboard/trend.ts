import type { Outcome } from '../../outcome.js';
import { addDays, dayOf, mondayOf } from '../days.js';
import { migratedOn } from './facts.js';

export interface Week {
  readonly monday: string;
  /** Repositories that got their pull request or issue. */
  readonly opened: number;
  readonly migrated: number;
  /** Migrated by its end. */
  readonly total: number;
}

const maxWeeks = 8;

/** From GitHub's own dates, so nothing is stored. A repository that has fallen back counts in no week. */
export function weeklyTrend(outcomes: readonly Outcome[], today: string): Week[] {
  const opened = outcomes.flatMap(({ migrations }) =>
    migrations
      .flatMap(({ openedAt }) => (openedAt ? mondayOf(dayOf(openedAt)) : []))
      .sort()
      .slice(0, 1),
  );
  const migrated = outcomes.flatMap((outcome) => migratedOn(outcome) ?? []).map(mondayOf);
  const [first] = opened.toSorted();
  return Array.from({ length: maxWeeks }, (_, index) => addDays(mondayOf(today), 7 * (index + 1 - maxWeeks)))
    .filter((monday) => first !== undefined && monday >= first)
    .map((monday) => ({
      monday,
      opened: opened.filter((week) => week === monday).length,
      migrated: migrated.filter((week) => week === monday).length,
      total: migrated.filter((week) => week <= monday).length,
    }));
}
