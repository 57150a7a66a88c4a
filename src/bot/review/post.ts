import { hasStatus } from '../../github/errors.js';
import type { Pull } from '../../github/pulls.js';
import type { Repository } from '../../github/repositories.js';
import { createReview, type LineComment, type NewReview } from '../../github/reviews.js';
import { type Urgency, urgencyOf } from '../../report/follow-ups.js';
import { code, fence, link, message } from '../../report/markdown.js';
import { counted, shortened } from '../../report/plain-text.js';
import type { ReviewFinding } from '../../report/review.js';
import { lineUrl } from '../pull-request/body.js';
import type { FileDiff } from './diff.js';
import { reviewMarker } from './marker.js';

export interface ReviewDraft {
  /** Most pressing first. */
  readonly findings: readonly ReviewFinding[];
  /** Paragraphs of Markdown. */
  readonly opening: readonly string[];
  readonly closing: readonly string[];
  diffOf(file: string): FileDiff;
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

type LineUrl = (file: string, line: number) => string;

/** One comment that GitHub cannot place makes it refuse the whole review, which then goes with all in its body. */
export async function postReview(repository: Repository, pull: Pull, draft: ReviewDraft): Promise<void> {
  const urlOf: LineUrl = (file, line) => lineUrl(repository, pull.headSha, file, line);
  const review = composeReview(draft, urlOf, MAX_COMMENTS);
  try {
    await createReview(repository, pull, review);
  } catch (error) {
    if (!hasStatus(error, 422) || review.comments.length === 0) throw error;
    await createReview(repository, pull, composeReview(draft, urlOf, 0));
  }
}

/** Comments on the lines that the diff shows. The body sums up the rest. */
function composeReview(draft: ReviewDraft, urlOf: LineUrl, maxComments: number): NewReview {
  const { findings, diffOf } = draft;
  const inline = findings.filter(({ file, line }) => diffOf(file).shows(line, line)).slice(0, maxComments);
  const rest = findings.filter((finding) => !inline.includes(finding));
  const marker = reviewMarker(findings.slice(0, MAX_REMEMBERED).map(({ fingerprint }) => fingerprint));
  return {
    body: [...draft.opening, ...summary(rest, urlOf, inline.length > 0), ...draft.closing, marker].join('\n\n'),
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

function summary(findings: readonly ReviewFinding[], urlOf: LineUrl, afterComments: boolean): string[] {
  if (findings.length === 0) return [];
  const items: string[] = [];
  let length = 0;
  for (const finding of findings) {
    const { file, line, rule } = finding;
    const item = `- ${link(code(`${file}:${line}`), urlOf(file, line))}: ${advice(finding)} <sub>${code(rule)}</sub>`;
    length += item.length + 1;
    if (length > LIST_LENGTH) break;
    items.push(item);
  }
  if (items.length < findings.length) items.push(`- and ${counted(findings.length - items.length, 'more', 'more')}`);
  const whose = findings.length === 1 ? 'its' : 'their';
  const heading = `${counted(findings.length, 'more has', 'more have')} no comment of ${whose} own:`;
  return afterComments ? [heading, items.join('\n')] : [items.join('\n')];
}
