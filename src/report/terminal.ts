import { groupBy } from '../group-by.js';
import { type FollowUpGroup, groupFollowUps, type Urgency } from './follow-ups.js';
import { type Colors, columns, counted, indented, paragraphs, printable } from './plain-text.js';
import { planSentences } from './plan.js';
import type { CheckWording, MigrationReport, Report, Verification } from './report.js';
import { type Verdict, verdictOf } from './verdict.js';
import { mergeVersionChanges } from './versions.js';

type Colour = 'green' | 'yellow' | 'red' | 'cyan' | 'dim';

const URGENCY_COLOURS: Record<Urgency, Colour> = { blocker: 'red', security: 'yellow', check: 'yellow', info: 'cyan' };
const STATUS_COLOURS: Record<Verification['status'], Colour> = { passed: 'green', failed: 'red', skipped: 'dim' };
const VERDICT_COLOURS: Record<Verdict['state'], Colour> = {
  ready: 'green',
  review: 'yellow',
  'needs-work': 'red',
  blocked: 'red',
};

/** The report for a terminal. The verdict comes last, where the eye rests. */
export function terminalReport(
  report: Report,
  checks: readonly CheckWording[],
  colors: Colors,
  { written }: { readonly written: boolean },
): string {
  const verdict = verdictOf(report, checks);
  const sections = [
    ...report.migrations.map((migration) => migrationLines(migration, colors, written)),
    followUpLines(report.followUps, colors),
    verdict.state === 'blocked' ? [] : verificationLines(report.verification, colors),
    report.migrations.flatMap(({ notes }) => notes),
    [`${colors.bold(colors[VERDICT_COLOURS[verdict.state]](`${verdict.headline}.`))} ${verdict.summary}`],
  ];
  return paragraphs(sections);
}

/** The follow-ups under their rules, each message once with its places under it. */
export function followUpLines(followUps: Report['followUps'], colors: Colors): string[] {
  const byRule = groupBy(groupFollowUps(followUps), ({ urgency, rule }) => `${urgency} ${rule}`);
  const first = byRule[0]?.[0];
  if (!first) return [];
  const lines = ({ message, places }: FollowUpGroup): string[] => [
    `    ${oneLine(message)}`,
    ...places.map(({ file, line }) => `      ${colors.cyan(`${oneLine(file)}:${line}`)}`),
  ];
  return [
    colors.bold('Follow-ups'),
    ...byRule.flatMap((groups) => [
      `  ${colors[URGENCY_COLOURS[groups[0].urgency]](groups[0].urgency)} ${groups[0].rule}`,
      ...groups.flatMap(lines),
    ]),
    colors.dim(`  Why, with code before and after: sdkshift explain ${first.rule}`),
  ];
}

function migrationLines(migration: MigrationReport, colors: Colors, written: boolean): string[] {
  const { id, title, plan, changedFiles, dependencies, rewrites } = migration;
  if (changedFiles.length === 0) return [`${colors.bold(id)}: no file changed`];
  const versions = mergeVersionChanges(dependencies).map(({ name, from, to, manifests }) => [
    oneLine(name),
    oneLine(from ? `${from} → ${to ?? 'removed'}` : `added at ${to}`),
    manifests.length > 1 ? counted(manifests.length, 'manifest') : oneLine(manifests.join('')),
  ]);
  const width = Math.max(...rewrites.map(({ count }) => String(count).length));
  return [
    `${colors.bold(`${written ? 'Migrated' : 'Would migrate'} ${title}`)} (${id}), in ${counted(changedFiles.length, 'file')}`,
    ...(plan ? [`  ${planSentences(plan)}`] : []),
    ...columns(versions).map((line) => `  ${line}`),
    ...rewrites.map((rewrite) => `  ${String(rewrite.count).padStart(width)} × ${rewrite.title}`),
  ];
}

function verificationLines(verification: readonly Verification[], colors: Colors): string[] {
  const width = Math.max(...verification.map(({ check }) => check.length));
  const line = ({ check, status, detail, partial }: Verification): string =>
    `${check.padEnd(width)}  ${colors[STATUS_COLOURS[status]](status.padEnd('skipped'.length))}  ${partial ? 'in part: ' : ''}${oneLine(detail)}`;
  return indented(colors.bold('Checks'), verification.map(line));
}

function oneLine(value: string): string {
  return printable(value.replace(/\s*\n\s*/g, ' '));
}
