import { type ChecklistOptions, checklist, withFixedItems } from './checklist.js';
import { byUrgency } from './follow-ups.js';
import { cell, code, message } from './markdown.js';
import { counted, shortened } from './plain-text.js';
import type { MigrationReport, Report, Verification } from './report.js';
import { type Verdict, verdictOf } from './verdict.js';
import { mergeVersionChanges } from './versions.js';

export interface BodyOptions extends ChecklistOptions {
  /** Paragraphs of Markdown that go right under the verdict. */
  readonly notices?: readonly string[];
  /** Markdown that ends the body and is never cut: the state marker, the refresh box. */
  readonly footer?: string;
}

/** GitHub refuses a longer body. */
export const BODY_LIMIT = 65_536;
const TABLE_ROWS = 30;
const CELL_LENGTH = 500;

const VERDICT_ICONS: Record<Verdict['state'], string> = {
  ready: '✅',
  review: '🟡',
  'needs-work': '⛔',
  blocked: '⛔',
};
const STATUS_ICONS: Record<Verification['status'], string> = { passed: '✅', failed: '❌', skipped: '➖' };
const CHECK_NAMES: Record<Verification['check'], string> = { lockfile: 'Lockfile', types: 'Types', wire: 'Wire' };

/**
 * The body of a pull request, or of the issue for a migration that could change nothing.
 * When it would be too long, the least pressing follow-ups are left out and counted.
 */
export function pullRequestBody(report: Report, options: BodyOptions): string {
  const followUps = byUrgency(report.followUps);
  // A tick is a person's word and not the code's, so only what is fixed changes the verdict.
  const verdict = verdictOf(report, options.fixed);
  const opening = [
    `${VERDICT_ICONS[verdict.state]} **${verdict.headline}.** ${verdict.summary}`,
    ...(options.notices ?? []),
    ...report.migrations.flatMap(changeSections),
    ...(verdict.state === 'blocked' ? [] : verificationSection(report.verification)),
  ];
  const closing = [...report.migrations.flatMap(({ notes }) => notes), ...explainHint(report), options.footer ?? ''];
  const bodyWith = (shown: number): string =>
    [...opening, ...checklist(followUps.slice(0, shown), options), leftOut(followUps.length - shown), ...closing]
      .filter((section) => section !== '')
      .join('\n\n');

  let [fits, tooMany] = [0, followUps.length + 1];
  for (let shown = followUps.length; tooMany - fits > 1; shown = Math.floor((fits + tooMany) / 2)) {
    if (bodyWith(shown).length <= BODY_LIMIT) fits = shown;
    else tooMany = shown;
  }
  return bodyWith(fits);
}

/** A body that we wrote, with its verdict, checks and fixed items brought up to date. People's edits stay. */
export function withProgress(body: string, report: Report, fixed: ReadonlySet<string>): string {
  const [verdict = '', ...rest] = pullRequestBody(report, { fixed, link: () => '' }).split('\n');
  return withFixedItems(body, fixed)
    .replace(/^(?:✅|🟡|⛔) \*\*.*/mu, () => verdict)
    .replace(
      /^(\| (?:Lockfile|Types|Wire) \|).*/gm,
      (row, start) => rest.find((line) => line.startsWith(start)) ?? row,
    );
}

function changeSections({ title, changedFiles, dependencies, rewrites }: MigrationReport): string[] {
  if (changedFiles.length === 0) return [];
  const range = (value: string | undefined, absent: string): string => (value ? code(shortened(value, 80)) : absent);
  const versions = mergeVersionChanges(dependencies);
  const manyManifests = new Set(dependencies.map(({ manifest }) => manifest)).size > 1;
  const where = (manifests: readonly string[]): string =>
    manifests.length > 2
      ? counted(manifests.length, 'manifest')
      : manifests.map((path) => code(shortened(path, 120))).join(', ');
  const rows = versions.map(({ name, from, to, manifests }) => [
    code(shortened(name, 120)),
    range(from, '–'),
    range(to, 'removed'),
    ...(manyManifests ? [where(manifests)] : []),
  ]);
  return [
    `Migrates ${title}, in ${counted(changedFiles.length, 'file')}.`,
    table(['Package', 'From', 'To', ...(manyManifests ? ['In'] : [])], rows),
    table(
      ['What changed', 'Places'],
      rewrites.map((rewrite) => [`${rewrite.title} <sub>${code(rewrite.rule)}</sub>`, String(rewrite.count)]),
    ),
  ];
}

function verificationSection(verification: readonly Verification[]): string[] {
  const rows = verification.map(({ check, status, detail, partial }) => [
    CHECK_NAMES[check],
    partial && status === 'passed' ? '🟡 passed in part' : `${STATUS_ICONS[status]} ${status}`,
    message(shortened(detail, CELL_LENGTH)),
  ]);
  return [table(['Check', 'Result', 'Detail'], rows)];
}

function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return '';
  const more = rows.length > TABLE_ROWS ? [[`and ${rows.length - TABLE_ROWS} more`]] : [];
  return [headings, headings.map(() => '---'), ...rows.slice(0, TABLE_ROWS), ...more]
    .map((row) => `| ${row.map(cell).join(' | ')} |`)
    .join('\n');
}

function leftOut(count: number): string {
  if (count === 0) return '';
  return `**${counted(count, 'more follow-up')}** did not fit here. \`sdkshift migrate --dry-run\` on the base branch lists them all.`;
}

function explainHint({ followUps, migrations }: Report): string[] {
  const rule = byUrgency(followUps)[0]?.rule ?? migrations.flatMap(({ rewrites }) => rewrites)[0]?.rule;
  if (!rule) return [];
  return [`<sub>For the reason behind a rule, with code before and after: ${code(`sdkshift explain ${rule}`)}</sub>`];
}
