import { type Colors, colouredChange, counted, paragraphs, printable } from './plain-text.js';
import type { FollowUp } from './report.js';
import { followUpLines } from './terminal.js';

/** A finding in code as it stands, with no migration applied. */
export interface ReviewFinding extends FollowUp {
  /** Every line that it is about, where that is more than `line`. */
  readonly lines?: readonly number[];
  /** The change that mends it, as the hunks of a unified diff. */
  readonly diff?: string;
  /** The same change, given only when it is right with nothing else done. */
  readonly suggestion?: Suggestion;
}

/** Replaces the lines from `startLine` to `endLine`. */
export interface Suggestion {
  readonly startLine: number;
  readonly endLine: number;
  readonly lines: readonly string[];
}

/** `check --json` prints it. */
export interface Review {
  /** The migrations that some package is already past. */
  readonly reviewed: readonly string[];
  readonly findings: readonly ReviewFinding[];
}

/** What `sdkshift check` prints on a terminal. */
export function terminalReview({ reviewed, findings }: Review, colors: Colors): string {
  if (reviewed.length === 0) {
    return 'Nothing to check: no package here is on a new SDK. `sdkshift scan` lists those on an old one.\n';
  }
  if (findings.length === 0) return `${colors.green('No findings.')} Checked against ${reviewed.join(', ')}.\n`;

  const paint = (line: string): string => `  ${colouredChange(line, colors) ?? colors.dim(line)}`;
  const changes = findings.map(({ file, diff }) =>
    diff ? [colors.bold(`Change ${printable(file)}`), ...printable(diff).split('\n').map(paint)] : [],
  );
  const blockers = findings.filter(({ severity }) => severity === 'blocker').length;
  const total = `${counted(findings.length, 'finding')}, ${blockers > 0 ? counted(blockers, 'blocker') : 'no blocker'}.`;
  const cure = findings.some(({ diff }) => diff) ? ' `sdkshift check --fix` makes these changes.' : '';
  return paragraphs([followUpLines(findings, colors), ...changes, [colors.bold(total) + cure]]);
}
