import { columns, counted, printable } from '../../report/plain-text.js';
import type { MigrationOutcome, Outcome } from '../outcome.js';
import { blockerCount, chartOf, notable, overviewOf, stateTitles } from './overview.js';

type Action = NonNullable<MigrationOutcome['action']>;

const done: Record<Action, string> = {
  open: 'opened',
  refresh: 'refreshed',
  freeze: 'frozen',
  close: 'closed',
  blocked: 'issue written',
};
const foreseen: Record<Action, string> = {
  open: 'would open',
  refresh: 'would refresh',
  freeze: 'would freeze',
  close: 'would close',
  blocked: 'would write an issue',
};

/** The dashboard, for a terminal. `wrote` is false when the actions were only foreseen. */
export function overviewText(outcomes: readonly Outcome[], wrote: boolean): string {
  const { total, concerned, merged, sections, blockers, protocols } = overviewOf(outcomes);
  const block = (title: string, rows: readonly (readonly string[])[]): string[] =>
    rows.length > 0 ? [[title, ...columns(rows).map((line) => `  ${line}`)].join('\n')] : [];
  const rowsOf = (some: readonly Outcome[]): string[][] => some.flatMap((outcome) => rows(outcome, wrote));
  const chart = chartOf({ sections, concerned });
  const checked = `${counted(total, 'repository', 'repositories')} checked`;

  return printable(
    [
      ...sections.flatMap(({ title, outcomes }) => block(`${title} (${outcomes.length})`, rowsOf(outcomes))),
      ...block('No longer needed', rowsOf(outcomes.filter((each) => each.state === 'current' && notable(each).length))),
      ...block(
        'Commonest blockers',
        blockers.map(({ rule, repositories }) => [rule, counted(repositories, 'repository', 'repositories')]),
      ),
      ...block(
        'MCP protocol',
        protocols.flatMap(({ title, outcomes }) => outcomes.map(({ repository }) => [repository, title])),
      ),
      ...(concerned > 0
        ? block(`${checked}; ${merged} of ${concerned} migrated`, chart)
        : [`${checked}; nothing is outdated`]),
    ].join('\n\n'),
  );
}

/** One repository, a line for each migration. */
export function outcomeText(outcome: Outcome, wrote: boolean): string {
  if (outcome.state === 'current' && notable(outcome).length === 0) return `${outcome.repository}: nothing to migrate`;
  return printable(columns(rows(outcome, wrote, true)).join('\n'));
}

function rows(outcome: Outcome, wrote: boolean, withState = false): string[][] {
  const { repository, detail } = outcome;
  const migrations = notable(outcome).map((migration) => {
    const { id, state, action, url } = migration;
    const blockers = blockerCount(migration);
    const facts = [
      action && (wrote ? done : foreseen)[action],
      (withState || state !== outcome.state) && stateTitles.get(state)?.toLowerCase(),
      blockers > 0 && counted(blockers, 'blocker'),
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
