import type { RuleInfo } from '../../transforms/kit/migration.js';
import { brief, doneCommand, type HandOff } from './brief.js';
import { anchorOf, type ChecklistOptions, checklist } from './checklist.js';
import { byUrgency, isPressing } from './follow-ups.js';
import { code, fence, folded, message, table, withoutMarkers } from './markdown.js';
import { type Occasion, occasionLines, verdictLine, whatLine } from './opening.js';
import { counted, shortened } from './plain-text.js';
import { planSentences } from './plan.js';
import type { CheckWording, MigrationReport, Report, Verification } from './report.js';
import { verdictOf, wordingOf } from './verdict.js';
import { mergeVersionChanges } from './versions.js';

export interface BodyOptions extends ChecklistOptions {
  readonly occasion?: Occasion;
  readonly handOff?: HandOff;
  /** Paragraphs of Markdown that go right under the opening. */
  readonly notices?: readonly string[];
  /** Markdown that ends the body and is never cut: the state marker, the refresh box. */
  readonly footer?: string;
  /** The length to keep within, where the body is shared with others. */
  readonly room?: number;
}

/** GitHub refuses a longer body. */
export const BODY_LIMIT = 65_536;
const BRIEF_LENGTH = 24_000;
const TABLE_ROWS = 30;
const CELL_LENGTH = 500;

const STATUS_ICONS: Record<Verification['status'], string> = { passed: '✅', failed: '❌', skipped: '➖' };

/**
 * The body of a pull request, or of the issue for a migration that could change nothing. When it would be too long,
 * the brief and the rules go first, and then the least pressing follow-ups, which are counted.
 */
export function pullRequestBody(report: Report, checks: readonly CheckWording[], options: BodyOptions): string {
  const { occasion, handOff = {}, fixed, room = BODY_LIMIT } = options;
  const verdict = verdictOf(report, checks, options);
  const isFixed = ({ fingerprint }: Report['followUps'][number]): number => Number(fixed?.has(fingerprint) ?? false);
  const followUps = byUrgency(report.followUps).sort((a, b) => isFixed(a) - isFixed(b));
  const opening = [
    verdictLine(verdict),
    [...report.migrations.flatMap(summaryOf), ...(occasion ? occasionLines(verdict.state, occasion) : [])].join('\n'),
    ...(options.notices ?? []),
    verdict.state === 'blocked' ? '' : verificationTable(report.verification, checks),
  ];
  const command = doneCommand(report, handOff);
  const text = brief(report, handOff, { fixed }, BRIEF_LENGTH);
  const done = text ? `**To see when it is done**, run ${code(command)} in a clone.` : '';

  const bodyWith = (shown: number, inFull = false): string => {
    const rules = inFull ? (report.rules ?? []) : [];
    const listing = { ...options, explained: new Set(rules.map(({ id }) => id)) };
    const listed = followUps.slice(0, shown);
    return [
      ...opening,
      ...checklist(listed.filter(isPressing), listing),
      leftOut(followUps.length - shown),
      inFull || !text ? done : `${done} With ${code('--brief')} it prints a brief to hand over.`,
      inFull && text
        ? folded('A brief to copy, for a colleague or a coding agent', [fence(withoutMarkers(text), 'text')])
        : '',
      folded('The rules behind these, with code before and after', rules.flatMap(ruleSection)),
      ...checklist(
        listed.filter((each) => !isPressing(each)),
        listing,
      ),
      folded('What changed', report.migrations.flatMap(changeSections)),
      ...report.migrations.flatMap(({ notes }) => notes),
      options.footer ?? '',
    ]
      .filter((section) => section !== '')
      .join('\n\n');
  };

  const whole = bodyWith(followUps.length, true);
  if (whole.length <= room) return whole;
  let [fits, tooMany] = [0, followUps.length + 1];
  for (let shown = followUps.length; tooMany - fits > 1; shown = Math.floor((fits + tooMany) / 2)) {
    if (bodyWith(shown).length <= room) fits = shown;
    else tooMany = shown;
  }
  return bodyWith(fits);
}

function summaryOf({ title, changedFiles, casts }: MigrationReport): string[] {
  if (changedFiles.length === 0) return [];
  const cast = casts ? ` It adds ${counted(casts, 'cast')}, which the compiler takes on trust.` : '';
  return [whatLine(`Migrates ${title}, in ${counted(changedFiles.length, 'file')}.${cast}`)];
}

function ruleSection({ id, title, why, before, after }: RuleInfo): string[] {
  const marked = (sign: string, source: string): string[] =>
    source
      ? source
          .trimEnd()
          .split('\n')
          .map((line) => `${sign} ${line}`)
      : [];
  const example = [...marked('-', before), ...marked('+', after)].join('\n');
  return [`<a id="${anchorOf(id)}"></a>**${title}** ${code(id)}`, why, example && fence(example, 'diff')];
}

function changeSections({ plan, changedFiles, dependencies, rewrites }: MigrationReport): string[] {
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
    plan ? planSentences(plan) : '',
    shortTable(['Package', 'From', 'To', ...(manyManifests ? ['In'] : [])], rows),
    shortTable(
      ['What changed', 'Places'],
      rewrites.map((rewrite) => [`${rewrite.title} <sub>${code(rewrite.rule)}</sub>`, String(rewrite.count)]),
    ),
    ...rewrites
      .slice(0, 1)
      .map(
        ({ rule }) =>
          `<sub>For the reason behind a rule, with code before and after: ${code(`sdkshift explain ${rule}`)}</sub>`,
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
