import { PROTOCOL_HEADING } from '../../../../transforms/command-line.js';
import type { Repository } from '../../../github/repositories.js';
import { code, fence, link, message, table } from '../../../report/markdown.js';
import { columns, counted, shortened } from '../../../report/plain-text.js';
import { BODY_LIMIT } from '../../../report/pull-request.js';
import type { MigrationOutcome, Outcome } from '../../outcome.js';
import { markerText } from '../../pull-request/marker.js';
import { blockerCount, migrationsToShow, type Overview, overviewOf } from './overview.js';

type Visibility = Repository['visibility'];

const openness: readonly Visibility[] = ['private', 'internal', 'public'];
const detailLength = 300;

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
  const overview = overviewOf(outcomes);
  for (let rows = 512; ; rows = Math.floor(rows / 2)) {
    const body = render(overview, ending, (all, row) => {
      const named = all.filter((outcome) => mayBeNamed(outcome, audience));
      const hidden = all.length - named.length;
      return [
        ...named.slice(0, rows).map(row),
        ...(named.length > rows ? [`- and ${named.length - rows} more: \`sdkshift scan --org\` lists them all`] : []),
        ...(hidden > 0 ? [`- ${counted(hidden, 'private repository', 'private repositories')}`] : []),
      ].join('\n');
    });
    if (body.length <= room || rows === 0) return body;
  }
}

type List = (outcomes: readonly Outcome[], row: (outcome: Outcome) => string) => string;

function render(overview: Overview, ending: readonly string[], list: List): string {
  const { checked, allClear, concerned, merged, sections, chart, blockers, protocols } = overview;
  const blockerRows = blockers.map(({ rule, repositories }) => [code(rule), String(repositories)]);
  const folded = (title: string, count: number, content: string): string =>
    `<details><summary>${title} (${count})</summary>\n\n${content}\n\n</details>`;

  return [
    concerned > 0 ? `**${merged} of ${concerned} migrated.** ${checked}.` : `**${allClear}.** ${checked}.`,
    ...(chart.length > 0 ? [fence(columns(chart).join('\n'), 'text')] : []),
    ...sections.map(({ state, title, outcomes }) =>
      state === 'merged' || state === 'skipped'
        ? folded(title, outcomes.length, list(outcomes, row))
        : `### ${title} (${outcomes.length})\n\n${list(outcomes, row)}`,
    ),
    ...(blockers.length > 0 ? ['### Commonest blockers', table(['Rule', 'Repositories'], blockerRows)] : []),
    ...(protocols.length > 0 ? [`### ${PROTOCOL_HEADING}`] : []),
    ...protocols.map(({ title, outcomes }) => folded(title, outcomes.length, list(outcomes, nameRow))),
    ...ending,
  ].join('\n\n');
}

function nameRow({ repository, url }: Outcome): string {
  return `- ${link(code(repository), url)}`;
}

function row(outcome: Outcome): string {
  const parts = [...migrationsToShow(outcome).map(migrationText), ...detailText(outcome)];
  return parts.length > 0 ? `${nameRow(outcome)}: ${parts.join(' · ')}` : nameRow(outcome);
}

function migrationText(migration: MigrationOutcome): string {
  const { id, url, owners } = migration;
  const blockers = blockerCount(migration);
  const name = url ? link(code(id), url) : code(id);
  // As code, or each edit of the dashboard would call on them.
  const owned = owners ? [`a draft, owned by ${owners.map(code).join(', ')}`] : [];
  return [name, ...(blockers > 0 ? [counted(blockers, 'blocker')] : []), ...owned, ...detailText(migration)].join(
    ' – ',
  );
}

function detailText({ detail }: { readonly detail?: string }): string[] {
  return detail ? [message(shortened(detail, detailLength))] : [];
}
