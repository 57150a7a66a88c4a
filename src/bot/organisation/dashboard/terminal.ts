import { PROTOCOL_HEADING } from '../../../../transforms/command-line.js';
import { columns, counted, indented, paragraphs, printable } from '../../../report/plain-text.js';
import type { MigrationOutcome, Outcome } from '../../outcome.js';
import { today } from '../days.js';
import { ageOf, blockerCount, daysLate, migrationsToShow, ownersOf, waitText } from './facts.js';
import { overviewOf, stateTitles } from './overview.js';

const actionWords: Record<NonNullable<MigrationOutcome['action']>, Record<'done' | 'foreseen', string>> = {
  open: { done: 'opened', foreseen: 'would open' },
  refresh: { done: 'refreshed', foreseen: 'would refresh' },
  update: { done: 'updated', foreseen: 'would update' },
  freeze: { done: 'frozen', foreseen: 'would freeze' },
  close: { done: 'closed', foreseen: 'would close' },
  blocked: { done: 'issue written', foreseen: 'would write an issue' },
};

/** The dashboard, for a terminal. `wrote` is false when the actions were only foreseen. */
export function overviewText(outcomes: readonly Outcome[], wrote: boolean): string {
  const overview = overviewOf(outcomes, today());
  const { checked, allClear, concerned, merged, timing, sections, chart, blockers, protocols } = overview;
  const libraries = overview.libraries.map(({ name, repository, until, waiting }) => {
    return [
      name,
      repository,
      `${counted(waiting.length, 'repository waits', 'repositories wait')} for it to be ${until}`,
    ];
  });
  const weeks = overview.weeks.map(({ monday, opened, migrated }) => [
    monday,
    `${opened} opened`,
    `${migrated} migrated`,
  ]);
  const rowsOf = (some: readonly Outcome[]): string[][] => some.flatMap((outcome) => rows(outcome, wrote));
  const closed = outcomes.filter((each) => each.state === 'current' && migrationsToShow(each).length > 0);
  const held = blockers.map(({ rule, repositories }) => [rule, counted(repositories, 'repository', 'repositories')]);
  const spoken = protocols.flatMap(({ title, outcomes }) => outcomes.map(({ repository }) => [repository, title]));
  const progress = `${checked}; ${merged} of ${concerned} migrated`;

  const blocks = [
    indented('Libraries first', columns(libraries)),
    ...sections.map(({ title, outcomes }) => indented(`${title} (${outcomes.length})`, columns(rowsOf(outcomes)))),
    indented('No longer needed', columns(rowsOf(closed))),
    indented('By week', columns(weeks)),
    indented('Commonest blockers', columns(held)),
    indented(PROTOCOL_HEADING, columns(spoken)),
    concerned > 0
      ? indented(progress, columns(chart))
      : [`${checked}; ${allClear.replace(/^./, (letter) => letter.toLowerCase())}`],
    timing,
  ];
  return printable(paragraphs(blocks)).trimEnd();
}

/** One repository, a line for each migration. */
export function outcomeText(outcome: Outcome, wrote: boolean): string {
  if (outcome.state === 'current' && migrationsToShow(outcome).length === 0)
    return `${outcome.repository}: nothing to migrate`;
  return printable(columns(rows(outcome, wrote, true)).join('\n'));
}

function rows(outcome: Outcome, wrote: boolean, withState = false): string[][] {
  const { repository, detail } = outcome;
  const [owners, age, late] = [ownersOf(outcome), ageOf(outcome, today()), daysLate(outcome, today())];
  const migrations = migrationsToShow(outcome).map((migration) => {
    const { id, state, action, url } = migration;
    const blockers = blockerCount(migration);
    const facts = [
      action && actionWords[action][wrote ? 'done' : 'foreseen'],
      (withState || state !== outcome.state) && stateTitles.get(state)?.toLowerCase(),
      blockers > 0 && counted(blockers, 'blocker'),
      migration.snoozedUntil && `snoozed until ${migration.snoozedUntil}`,
      migration.waitsFor && `waits for ${migration.waitsFor.map(waitText).join(' and ')}`,
      owners.length > 0 && `owned by ${owners.join(' ')}`,
      age && `${counted(age, 'day')} old`,
      late > 0 && `${counted(late, 'day')} late`,
    ];
    const notes = [facts.filter(Boolean).join(', '), url, migration.detail].filter(Boolean);
    return [repository, id, oneLine(notes.join('  '))];
  });
  if (!detail) return migrations;
  return [...migrations, [repository, withState ? outcome.state : '', oneLine(detail)]];
}

function oneLine(text: string): string {
  return text.replace(/\s*\n\s*/g, '; ');
}
