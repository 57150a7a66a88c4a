import type { LineComment, NewReview } from '../../github/reviews.js';
import { type Urgency, urgencyOf } from '../../report/follow-ups.js';
import { code, fence, link, message } from '../../report/markdown.js';
import { counted, shortened } from '../../report/plain-text.js';
import type { ReviewFinding } from '../../report/review.js';
import type { FileDiff } from './diff.js';
import { reviewMarker } from './marker.js';

export interface Draft {
  /** Most pressing first. */
  readonly findings: readonly ReviewFinding[];
  /** Paragraphs of Markdown. */
  readonly opening: readonly string[];
  readonly closing: readonly string[];
  diffOf(file: string): FileDiff;
  link(file: string, line: number): string;
}

const MAX_COMMENTS = 20;
const LABELS: Record<Urgency, string> = {
  blocker: '⛔ **Blocker.**',
  security: '🔒 **Security.**',
  check: '🟡 **Check.**',
  info: '**Note.**',
};
// With these, a body stays under GitHub's 65,536 characters.
const MESSAGE_LENGTH = 1500;
const CODE_LENGTH = 12_000;
const LIST_LENGTH = 20_000;
const MAX_REMEMBERED = 2000;

/** Comments on the lines that the diff shows. The body sums up the rest. */
export function composeReview(draft: Draft, maxComments = MAX_COMMENTS): NewReview {
  const { findings, diffOf } = draft;
  const inline = findings.filter(({ file, line }) => diffOf(file).shows(line, line)).slice(0, maxComments);
  const rest = findings.filter((finding) => !inline.includes(finding));
  const marker = reviewMarker(findings.slice(0, MAX_REMEMBERED).map(({ fingerprint }) => fingerprint));
  return {
    body: [...draft.opening, ...summary(rest, draft, inline.length > 0), ...draft.closing, marker].join('\n\n'),
    comments: inline.map((finding) => lineComment(finding, diffOf(finding.file))),
  };
}

function lineComment(finding: ReviewFinding, fileDiff: FileDiff): LineComment {
  const { file: path, line, suggestion, diff } = finding;
  const withCode = (...blocks: string[]): string =>
    [advice(finding), ...blocks, `<sub>${code(`sdkshift explain ${finding.rule}`)}</sub>`].join('\n\n');

  const replacement = suggestion && fence(suggestion.lines.map((text) => `${text}\n`).join(''), 'suggestion');
  if (replacement && replacement.length <= CODE_LENGTH && fileDiff.shows(suggestion.startLine, suggestion.endLine)) {
    return { path, startLine: suggestion.startLine, line: suggestion.endLine, body: withCode(replacement) };
  }
  return { path, line, body: diff ? withCode(fence(shortened(diff, CODE_LENGTH), 'diff')) : withCode() };
}

function advice(finding: ReviewFinding): string {
  return `${LABELS[urgencyOf(finding)]} ${message(shortened(finding.message, MESSAGE_LENGTH))}`;
}

function summary(findings: readonly ReviewFinding[], draft: Draft, afterComments: boolean): string[] {
  if (findings.length === 0) return [];
  const items: string[] = [];
  let length = 0;
  for (const finding of findings) {
    const { file, line, rule } = finding;
    const item = `- ${link(code(`${file}:${line}`), draft.link(file, line))}: ${advice(finding)} <sub>${code(rule)}</sub>`;
    length += item.length + 1;
    if (length > LIST_LENGTH) break;
    items.push(item);
  }
  if (items.length < findings.length) items.push(`- and ${counted(findings.length - items.length, 'more', 'more')}`);
  const heading = afterComments
    ? [
        `${counted(findings.length, 'more has', 'more have')} no comment of ${findings.length === 1 ? 'its' : 'their'} own:`,
      ]
    : [];
  return [...heading, items.join('\n')];
}
