import { createHash } from 'node:crypto';
import type { Finding, RuleInfo, Tree } from '../../transforms/kit/migration.js';
import { groupBy } from '../group-by.js';
import { byUrgency, isPressing } from '../report/follow-ups.js';
import { printable, shortened } from '../report/plain-text.js';
import type { FollowUp } from '../report/report.js';

const LINES_AROUND = 3;
const LINE_LENGTH = 200;

export interface FollowUpContext {
  /** The files that the findings' lines refer to. */
  readonly tree: Tree;
  readonly rules: readonly RuleInfo[];
  readonly ignoreRules: readonly string[];
  ignored(path: string): boolean;
}

/**
 * Drops repeats and what the user has silenced, by config or by a `sdkshift-ignore RULE` comment, and gives the rest
 * their fingerprints. Most pressing first.
 */
export function toFollowUps(findings: readonly Finding[], context: FollowUpContext): FollowUp[] {
  const security = new Set(context.rules.filter((rule) => rule.security).map(({ id }) => id));
  const wanted = findings.filter(({ rule, file }) => !context.ignoreRules.includes(rule) && !context.ignored(file));
  const distinct = groupBy(wanted, ({ rule, file, line, message }) => JSON.stringify([rule, file, line, message]));

  const byFile = groupBy(
    distinct.map(([first]) => first),
    ({ file }) => file,
  );
  return byUrgency(
    byFile.flatMap((ofFile) => {
      const lines = (context.tree.read(ofFile[0].file) ?? '').split('\n');
      const fingerprint = fingerprinter(lines);
      return ofFile
        .toSorted((a, b) => a.line - b.line)
        .map((finding) => ({ ...finding, fingerprint: fingerprint(finding), security: security.has(finding.rule) }))
        .filter((followUp) => !isSilenced(followUp, lines))
        .map((followUp) => ({ ...followUp, code: isPressing(followUp) ? codeAt(followUp.line, lines) : undefined }));
    }),
  );
}

function codeAt(line: number, lines: readonly string[]): FollowUp['code'] {
  if (!lines[line - 1]?.trim()) return undefined;
  const firstLine = Math.max(1, line - LINES_AROUND);
  const shown = lines.slice(firstLine - 1, line + LINES_AROUND).map((text) => {
    const words = shortened(text.replace(/^\uFEFF/, '').trimEnd(), LINE_LENGTH * 5);
    // A dependency's URL may hold a token, and a brief is made to be pasted elsewhere.
    return printable(shortened(words.replace(/(?<=:\/\/)[^\s/@'"]+@/g, '***@'), LINE_LENGTH));
  });
  return { firstLine, lines: shown.slice(0, shown.findLastIndex(Boolean) + 1) };
}

/** A line without what a formatter may change. */
export const withoutFormatting = (line = ''): string => line.replace(/[\s'";,]/g, '');

/**
 * A fingerprint rests on the rule, the file and the words of the line, so moving or indenting the line keeps it.
 * Open pull requests hold fingerprints: a change here loses their ticks.
 */
function fingerprinter(lines: readonly string[]): (finding: Finding) => string {
  const seen = new Map<string, number>();
  return ({ rule, file, line }) => {
    const key = JSON.stringify([rule, file, withoutFormatting(lines[line - 1])]);
    const earlier = seen.get(key) ?? 0;
    seen.set(key, earlier + 1);
    return createHash('sha256').update(`${key}${earlier}`).digest('hex').slice(0, 16);
  };
}

/** The comment stands at the end of the line, or alone on the line above. */
function isSilenced({ rule, line }: Finding, lines: readonly string[]): boolean {
  const comments = [
    /(?:\/\/|\/\*|#)\s*sdkshift-ignore\s(.*)/.exec(lines[line - 1] ?? ''),
    /^\s*(?:\/\/|\{?\/\*|#)\s*sdkshift-ignore\s(.*)/.exec(lines[line - 2] ?? ''),
  ];
  return comments.some((comment) => comment?.[1]?.split(/[\s,*:]+/).includes(rule));
}
