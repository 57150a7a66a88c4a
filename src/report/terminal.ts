import { groupBy } from '../group-by.js';
import { doneCommand, type HandOff } from './brief.js';
import { openFollowUps, type Progress } from './evidence.js';
import { type FollowUpGroup, groupFollowUps, isPressing, type Urgency } from './follow-ups.js';
import { type Colors, columns, counted, indented, oneLine, paragraphs } from './plain-text.js';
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
  { written, handOff }: { readonly written: boolean; readonly handOff?: HandOff },
): string {
  const verdict = verdictOf(report, checks);
  const sections = [
    ...report.migrations.map((migration) => migrationLines(migration, colors, written)),
    followUpLines(report.followUps, colors),
    verdict.state === 'blocked' ? [] : verificationLines(report.verification, colors),
    report.migrations.flatMap(({ notes, afterwards }) =>
      afterwards && verdict.state !== 'needs-work' ? [...notes, afterwards] : notes,
    ),
    handOff?.base && report.followUps.some(isPressing)
      ? [`To see what is left as you work: ${doneCommand(report, handOff)}. Add --brief to hand it over.`]
      : [],
    [verdictLine(verdict, colors)],
  ];
  return paragraphs(sections);
}

/** What is left of a migration that a person has worked on. */
export function terminalProgress(
  report: Report,
  checks: readonly CheckWording[],
  colors: Colors,
  progress: Progress,
): string {
  const { size = 0 } = progress.fixed ?? {};
  return paragraphs([
    size > 0 ? [colors.green(`${counted(size, 'follow-up is', 'follow-ups are')} fixed.`)] : [],
    followUpLines(openFollowUps(report, progress), colors),
    verificationLines(report.verification, colors),
    [verdictLine(verdictOf(report, checks, progress), colors)],
  ]);
}

function verdictLine({ state, headline, summary }: Verdict, colors: Colors): string {
  return `${colors.bold(colors[VERDICT_COLOURS[state]](`${headline}.`))} ${summary}`;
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
  const { id, title, plan, changedFiles, dependencies, rewrites, casts } = migration;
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
    ...(casts ? [`  These add ${counted(casts, 'cast')}, which the compiler takes on trust.`] : []),
  ];
}

function verificationLines(verification: readonly Verification[], colors: Colors): string[] {
  const width = Math.max(...verification.map(({ check }) => check.length));
  const line = ({ check, status, detail, partial }: Verification): string =>
    `${check.padEnd(width)}  ${colors[STATUS_COLOURS[status]](status.padEnd('skipped'.length))}  ${partial ? 'in part: ' : ''}${oneLine(detail)}`;
  return indented(colors.bold('Checks'), verification.map(line));
}
