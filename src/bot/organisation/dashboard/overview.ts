import { counted } from '../../../report/plain-text.js';
import type { Outcome, State } from '../../outcome.js';
import { daysBetween } from '../days.js';
import { daysLate, deadlineOf } from './facts.js';
import { type AwaitedLibrary, awaitedLibraries, mostAwaitedFirst } from './libraries.js';
import { type Week, weeklyTrend } from './trend.js';

interface Group {
  readonly title: string;
  readonly outcomes: readonly Outcome[];
}

/** Where an organisation stands. The dashboard and the terminal both show this. */
export interface Overview {
  /** "12 repositories checked". */
  readonly checked: string;
  /** What to say when none is concerned. It speaks only of those that were read. */
  readonly allClear: string;
  /** Repositories that have or had something to migrate. */
  readonly concerned: number;
  readonly merged: number;
  readonly today: string;
  /** Sentences on who is late, and on the next deadline. */
  readonly timing: readonly string[];
  readonly libraries: readonly AwaitedLibrary[];
  readonly weeks: readonly Week[];
  /** Those that are not empty. */
  readonly sections: readonly (Group & { readonly state: State })[];
  /** A row for each state: its title, a bar and the count. */
  readonly chart: readonly string[][];
  /** The commonest first, by the number of repositories that they hold up. */
  readonly blockers: readonly { readonly rule: string; readonly repositories: number }[];
  readonly protocols: readonly Group[];
}

export const stateTitles = new Map<State, string>([
  ['ready', 'Ready to merge'],
  ['review', 'Ready for review'],
  ['needs-work', 'Needs work'],
  ['blocked', 'Blocked'],
  ['upstream', 'Waiting for a package'],
  ['merged', 'Merged'],
  ['refused', 'Refused'],
  ['failed', 'Failed'],
  ['waiting', 'Waiting'],
  ['unsupported', 'To migrate by hand'],
  ['skipped', 'Skipped'],
]);
const maxBlockers = 10;
const barWidth = 20;

export function overviewOf(all: readonly Outcome[], today: string): Overview {
  const outcomes = mostAwaitedFirst(all);
  const inState = (state: State): Outcome[] => outcomes.filter((outcome) => outcome.state === state);
  const counts = new Map<string, number>();
  for (const { migrations } of outcomes) {
    for (const rule of new Set(migrations.flatMap(({ blockers }) => Object.keys(blockers ?? {})))) {
      counts.set(rule, (counts.get(rule) ?? 0) + 1);
    }
  }
  const concerned = outcomes.length - inState('current').length - inState('skipped').length;
  const sections = [...stateTitles]
    .map(([state, title]) => ({ state, title, outcomes: inState(state) }))
    .filter((section) => section.outcomes.length > 0);
  return {
    checked: `${counted(outcomes.length, 'repository', 'repositories')} checked`,
    allClear: allClear(inState('current').length, inState('skipped').length),
    concerned,
    merged: inState('merged').length,
    today,
    timing: timingOf(outcomes, today),
    libraries: awaitedLibraries(outcomes),
    weeks: weeklyTrend(outcomes, today),
    sections,
    chart: sections
      .filter(({ state }) => state !== 'skipped')
      .map(({ title, outcomes }) => [title, progressBar(outcomes.length, concerned), String(outcomes.length)]),
    blockers: Array.from(counts, ([rule, repositories]) => ({ rule, repositories }))
      .sort((a, b) => b.repositories - a.repositories || a.rule.localeCompare(b.rule, 'en'))
      .slice(0, maxBlockers),
    protocols: [...new Set(outcomes.flatMap(({ protocols = [] }) => protocols))]
      .sort()
      .map((title) => ({ title, outcomes: outcomes.filter(({ protocols }) => protocols?.includes(title)) })),
  };
}

function timingOf(outcomes: readonly Outcome[], today: string): string[] {
  const late = outcomes.filter((outcome) => daysLate(outcome, today) > 0).length;
  const deadlines = [...new Set(outcomes.flatMap((outcome) => deadlineOf(outcome) ?? []))].sort();
  const next = deadlines.find((day) => day >= today);
  const when = next && (next === today ? 'today' : `${next}, in ${counted(daysBetween(today, next), 'day')}`);
  return [
    ...(late > 0 ? [`${counted(late, 'repository is', 'repositories are')} late.`] : []),
    ...(when ? [`The ${deadlines.length > 1 ? 'next ' : ''}deadline is ${when}.`] : []),
  ];
}

function allClear(read: number, skipped: number): string {
  if (skipped === 0) return 'Nothing is outdated';
  return read === 0
    ? 'Every one was skipped'
    : `No old SDK in ${counted(read, 'repository', 'repositories')}, and ${skipped} skipped`;
}

export function progressBar(part: number, whole: number): string {
  const filled = part === 0 ? 0 : Math.max(1, Math.floor((part / whole) * barWidth));
  return '█'.repeat(filled) + '░'.repeat(barWidth - filled);
}
