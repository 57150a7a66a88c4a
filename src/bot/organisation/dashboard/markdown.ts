import { PROTOCOL_HEADING } from '../../../../transforms/command-line.js';
import type { Repository } from '../../../github/repositories.js';
import { code, fence, link, message, table } from '../../../report/markdown.js';
import { columns, counted, firstFew, shortened } from '../../../report/plain-text.js';
import { BODY_LIMIT } from '../../../report/pull-request.js';
import type { Outcome } from '../../outcome.js';
import { markerText } from '../../pull-request/marker.js';
import { today } from '../days.js';
import { ageOf, daysLate, deadlineOf, migratedOn, migrationsToShow, nextSteps, ownersOf } from './facts.js';
import { type Overview, overviewOf, progressBar, stateTitles } from './overview.js';

type Visibility = Repository['visibility'];

const openness: readonly Visibility[] = ['private', 'internal', 'public'];
const detailLength = 300;
const maxSteps = 4;

export const issueEnding = [
  '<sub>sdkshift rewrites its part of this issue as things change.</sub>',
  markerText({ kind: 'dashboard' }),
];

export function mayBeNamed({ visibility }: Outcome, audience: Visibility): boolean {
  return openness.indexOf(visibility) >= openness.indexOf(audience);
}

/** A repository that some readers of the dashboard cannot see is counted, and neither named nor described. */
export function dashboardBody(
  outcomes: readonly Outcome[],
  audience: Visibility,
  ending = issueEnding,
  room = BODY_LIMIT,
): string {
  const overview = overviewOf(outcomes, today());
  const named = new Map(outcomes.filter((each) => mayBeNamed(each, audience)).map((each) => [each.repository, each]));
  for (let rows = 512; ; rows = Math.floor(rows / 2)) {
    const body = render(overview, ending, { named, rows });
    if (body.length <= room || rows === 0) return body;
  }
}

interface Limits {
  /** The repositories that may be named. */
  readonly named: ReadonlyMap<string, Outcome>;
  /** In one list. */
  readonly rows: number;
}

function render(overview: Overview, ending: readonly string[], limits: Limits): string {
  const { checked, allClear, concerned, merged, timing, sections, chart, weeks, blockers, protocols } = overview;
  const libraries = librariesTable(overview, limits);
  const blockerRows = blockers.map(({ rule, repositories }) => [code(rule), String(repositories)]);
  const weekRows = weeks.map(({ monday, opened, migrated, total }) => {
    return [
      monday,
      String(opened),
      String(migrated),
      `${code(progressBar(total, concerned))} ${total} of ${concerned}`,
    ];
  });
  const folded = (title: string, count: number, content: string): string =>
    `<details><summary>${title} (${count})</summary>\n\n${content}\n\n</details>`;
  const asTable = (some: readonly Outcome[]): string => repositoriesTable(some, overview.today);
  const asList = (some: readonly Outcome[]): string => some.map((each) => `- ${nameOf(each)}`).join('\n');

  return [
    [`**${concerned > 0 ? `${merged} of ${concerned} migrated` : allClear}.**`, `${checked}.`, ...timing].join(' '),
    ...(chart.length > 0 ? [fence(columns(chart).join('\n'), 'text')] : []),
    ...(libraries ? ['### Libraries first', libraries] : []),
    ...sections.map(({ state, title, outcomes }) =>
      state === 'merged' || state === 'skipped'
        ? folded(title, outcomes.length, within(limits, outcomes, asTable))
        : `### ${title} (${outcomes.length})\n\n${within(limits, outcomes, asTable)}`,
    ),
    ...(weeks.length > 0 ? ['### By week', table(['Week of', 'Opened', 'Migrated', 'So far'], weekRows)] : []),
    ...(blockers.length > 0 ? ['### Commonest blockers', table(['Rule', 'Repositories'], blockerRows)] : []),
    ...(protocols.length > 0 ? [`### ${PROTOCOL_HEADING}`] : []),
    ...protocols.map(({ title, outcomes }) => folded(title, outcomes.length, within(limits, outcomes, asList))),
    ...ending,
  ].join('\n\n');
}

function within({ named, rows }: Limits, all: readonly Outcome[], show: (some: readonly Outcome[]) => string): string {
  const visible = all.filter(({ repository }) => named.has(repository));
  const shown = visible.slice(0, rows);
  const [cut, hidden] = [visible.length - shown.length, all.length - visible.length];
  const rest = [
    ...(cut > 0 ? [`- and ${cut} more: \`sdkshift scan --org\` lists them all`] : []),
    ...(hidden > 0 ? [`- ${counted(hidden, 'private repository', 'private repositories')}`] : []),
  ];
  return [shown.length > 0 ? show(shown) : '', rest.join('\n')].filter(Boolean).join('\n\n');
}

function librariesTable({ libraries }: Overview, { named, rows }: Limits): string | undefined {
  const cells = libraries.flatMap(({ name, repository, until, waiting }) => {
    const home = named.get(repository);
    // The manifest of a user that may be named shows the package's name to the same readers.
    if (!home && !waiting.some((user) => named.has(user.repository))) return [];
    const stands = until === 'released' ? 'Migrated, and not yet released' : home && stateTitles.get(home.state);
    const where = home ? nameOf(home) : 'A private one';
    return [[code(name), where, counted(waiting.length, 'repository', 'repositories'), stands ?? 'Not migrated']];
  });
  return cells.length > 0 ? table(['Library', 'Repository', 'Holds up', 'State'], cells.slice(0, rows)) : undefined;
}

/** It has only the columns in which some row has something to say. */
function repositoriesTable(outcomes: readonly Outcome[], day: string): string {
  const all: Record<string, (outcome: Outcome) => string | undefined> = {
    Repository: nameOf,
    Migration: (outcome) =>
      migrationsToShow(outcome)
        .map(({ id, url }) => (url ? link(code(id), url) : code(id)))
        .join(', '),
    // As code, or each edit of the dashboard would call on them.
    Owner: (outcome) => ownersOf(outcome).map(code).join(', '),
    Age: (outcome) => ageText(ageOf(outcome, day)),
    Deadline: (outcome) => {
      const late = daysLate(outcome, day);
      return late > 0 ? `**${counted(late, 'day')} late**` : deadlineOf(outcome);
    },
    Migrated: migratedOn,
    [outcomes.some(({ state }) => state === 'failed' || state === 'skipped') ? 'Why' : 'Waits for']: stepsText,
  };
  const used = Object.entries(all).filter(([, read]) => outcomes.some(read));
  return table(
    used.map(([heading]) => heading),
    outcomes.map((outcome) => used.map(([, read]) => read(outcome) ?? '')),
  );
}

function nameOf({ repository, url }: Outcome): string {
  return link(code(repository), url);
}

function ageText(days: number | undefined): string | undefined {
  if (days === undefined) return undefined;
  return days === 0 ? 'new' : counted(days, 'day');
}

function stepsText(outcome: Outcome): string {
  const shown = migrationsToShow(outcome);
  const steps = shown.flatMap((each) =>
    nextSteps(each).map((step) => (shown.length > 1 ? `\`${each.id}\`: ${step}` : step)),
  );
  const all = [...steps, ...(outcome.detail ? [outcome.detail] : [])];
  return firstFew(
    all.map((step) => message(shortened(step, detailLength))),
    maxSteps,
    ' · ',
    ' · and ',
  );
}
