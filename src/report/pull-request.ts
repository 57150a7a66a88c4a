import { type ChecklistOptions, checklist, withFixedItems } from './checklist.js';
import { byUrgency } from './follow-ups.js';
import { code, message, table } from './markdown.js';
import { counted, shortened } from './plain-text.js';
import { planSentences } from './plan.js';
import type { CheckWording, MigrationReport, Report, Verification } from './report.js';
import { type Verdict, verdictOf, wordingOf } from './verdict.js';
import { mergeVersionChanges } from './versions.js';

export interface BodyOptions extends ChecklistOptions {
  /** Paragraphs of Markdown that go right under the verdict. */
  readonly notices?: readonly string[];
  /** Markdown that ends the body and is never cut: the state marker, the refresh box. */
  readonly footer?: string;
  /** The length to keep within, where the body is shared with others. */
  readonly room?: number;
}

/** GitHub refuses a longer body. */
export const BODY_LIMIT = 65_536;
const TABLE_ROWS = 30;
const CELL_LENGTH = 500;
/** Open pull requests hold this table, so every later release must find it. */
const CHECKS_TABLE = /^\| Check \| Result \| Detail \|(?:\r?\n\|.*)+/m;

const VERDICT_ICONS: Record<Verdict['state'], string> = {
  ready: '✅',
  review: '🟡',
  'needs-work': '⛔',
  blocked: '⛔',
};
const STATUS_ICONS: Record<Verification['status'], string> = { passed: '✅', failed: '❌', skipped: '➖' };

/**
 * The body of a pull request, or of the issue for a migration that could change nothing.
 * When it would be too long, the least pressing follow-ups are left out and counted.
 */
export function pullRequestBody(report: Report, checks: readonly CheckWording[], options: BodyOptions): string {
  const followUps = byUrgency(report.followUps);
  const verdict = verdictOf(report, checks, options);
  const opening = [
    verdictLine(verdict),
    ...(options.notices ?? []),
    ...report.migrations.flatMap(changeSections),
    verdict.state === 'blocked' ? '' : verificationTable(report.verification, checks),
  ];
  const closing = [...report.migrations.flatMap(({ notes }) => notes), ...explainHint(report), options.footer ?? ''];
  const bodyWith = (shown: number): string =>
    [...opening, ...checklist(followUps.slice(0, shown), options), leftOut(followUps.length - shown), ...closing]
      .filter((section) => section !== '')
      .join('\n\n');

  let [fits, tooMany] = [0, followUps.length + 1];
  for (let shown = followUps.length; tooMany - fits > 1; shown = Math.floor((fits + tooMany) / 2)) {
    if (bodyWith(shown).length <= (options.room ?? BODY_LIMIT)) fits = shown;
    else tooMany = shown;
  }
  return bodyWith(fits);
}

function verdictLine({ state, headline, summary }: Verdict): string {
  return `${VERDICT_ICONS[state]} **${headline}.** ${summary}`;
}

/** A body that we wrote, with another verdict. */
export function withVerdict(body: string, verdict: Verdict): string {
  const line = /^(?:✅|🟡|⛔) \*\*.*/mu;
  return line.test(body) ? body.replace(line, () => verdictLine(verdict)) : `${verdictLine(verdict)}\n\n${body}`;
}

/** A body that we wrote, with its verdict, checks and fixed items brought up to date. People's edits stay. */
export function withProgress(
  body: string,
  report: Report,
  checks: readonly CheckWording[],
  fixed: ReadonlySet<string>,
): string {
  // The whole table, as an earlier release may have had fewer checks.
  const updated = withFixedItems(body, fixed).replace(CHECKS_TABLE, () =>
    verificationTable(report.verification, checks),
  );
  return withVerdict(updated, verdictOf(report, checks, { fixed }));
}

function changeSections({ title, plan, changedFiles, dependencies, rewrites }: MigrationReport): string[] {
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
    plan ? planSentences(plan) : '',
    shortTable(['Package', 'From', 'To', ...(manyManifests ? ['In'] : [])], rows),
    shortTable(
      ['What changed', 'Places'],
      rewrites.map((rewrite) => [`${rewrite.title} <sub>${code(rewrite.rule)}</sub>`, String(rewrite.count)]),
    ),
  ];
}

function verificationTable(verification: readonly Verification[], checks: readonly CheckWording[]): string {
  const rows = verification.map(({ check, status, detail, partial }) => [
    wordingOf(check, checks).heading,
    partial && status === 'passed' ? '🟡 passed in part' : `${STATUS_ICONS[status]} ${status}`,
    message(shortened(detail, CELL_LENGTH)),
  ]);
  return shortTable(['Check', 'Result', 'Detail'], rows);
}

function shortTable(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const more = rows.length > TABLE_ROWS ? [[`and ${rows.length - TABLE_ROWS} more`]] : [];
  return rows.length > 0 ? table(headings, [...rows.slice(0, TABLE_ROWS), ...more]) : '';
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
