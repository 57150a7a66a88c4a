import { printable } from '../../../report/plain-text.js';
import type { Outcome } from '../../outcome.js';
import { today } from '../days.js';
import {
  ageOf,
  blockerCount,
  daysLate,
  deadlineOf,
  migratedOn,
  migrationsToShow,
  nextSteps,
  ownersOf,
} from './facts.js';
import { awaitedLibraries, mostAwaitedFirst } from './libraries.js';

type Cell = string | number | readonly string[] | undefined;

/** A row for each repository, with the libraries that others wait for at the top. */
export function overviewCsv(outcomes: readonly Outcome[], day = today()): string {
  const libraries = awaitedLibraries(outcomes);
  const columns: Record<string, (outcome: Outcome) => Cell> = {
    repository: ({ repository }) => repository,
    state: ({ state }) => state,
    migrations: (outcome) => migrationsToShow(outcome).map(({ id }) => id),
    links: (outcome) => migrationsToShow(outcome).flatMap(({ url }) => url ?? []),
    owners: ownersOf,
    age_days: (outcome) => ageOf(outcome, day),
    deadline: deadlineOf,
    days_late: (outcome) => deadlineOf(outcome) && daysLate(outcome, day),
    migrated_on: migratedOn,
    blockers: ({ migrations }) => migrations.reduce((sum, each) => sum + blockerCount(each), 0),
    waits_for: (outcome) =>
      migrationsToShow(outcome)
        .flatMap(nextSteps)
        .map((step) => step.replaceAll('`', '')),
    waiting_repositories: ({ repository }) =>
      new Set(libraries.flatMap((library) => (library.repository === repository ? library.waiting : []))).size,
    outdated: ({ outdated }) =>
      outdated
        .filter(({ optIn }) => !optIn)
        .map(({ name, range, version }) => `${name} ${range}${version ? ` (installs ${version})` : ''}`),
    detail: ({ detail }) => detail,
  };
  const rows = mostAwaitedFirst(outcomes).map((outcome) => Object.values(columns).map((read) => cellOf(read(outcome))));
  return [Object.keys(columns), ...rows].map((row) => `${row.join(',')}\r\n`).join('');
}

/** A spreadsheet runs a cell that starts with one of these, quoted or not, unless an apostrophe comes first. */
const formulaStart = /^[=+\-@＝＋－＠]/;

function cellOf(value: Cell = ''): string {
  if (typeof value === 'number') return String(value);
  // Some spreadsheets split at semicolons and tabs whatever the quotes, and what follows would start a cell.
  const text = printable([value].flat().join(', ').replace(/\s+/g, ' ').replaceAll(';', ',').trim());
  const inert = formulaStart.test(text) ? `'${text}` : text;
  return /[", ]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
