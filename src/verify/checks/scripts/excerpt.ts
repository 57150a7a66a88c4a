import { asCode, printable, shortened } from '../../../report/plain-text.js';

const MOST_LINES = 3;
const LENGTH = 300;

/** What differs from one run to the next, and what stands for it. */
const CHANGING: readonly (readonly [RegExp, string])[] = [
  [/\b\d{4}-\d\d-\d\d[T ][\d:.]+Z?|\b\d\d?:\d\d:\d\d(?:\.\d+)?/g, '<time>'],
  [/\b\d+(?:\.\d+)? ?m?s\b/g, '<duration>'],
  [/\b(localhost|127\.0\.0\.1|::1\]?):\d+/g, '$1:<port>'],
  [/\/tmp\/[^\s/'"]+/g, '/tmp/<name>'],
  [/\b(?=[a-f-]*\d)[\da-f][\da-f-]{7,}\b/g, '<id>'],
];

/** Stack frames, quoted source, and what Node and package managers add to any failure. */
const NOISE =
  /^(?:at |❯ |>? *\d* *[|│]|Node\.js v|\(node:|\(Use |npm (?:ERR!|error)|throw |node:|[-+] (?:Expected|Received|expected)\b(?!:))|:\d+:\d+\)?$|<anonymous>\)$|^\/\S+:\d+$/;

/** Untrusted text as code on one line. */
export function quote(text: string, length = LENGTH): string {
  return asCode(shortened(printable(text.replace(/\s+/g, ' ').trim()), length));
}

export function steady(line: string): string {
  return CHANGING.reduce((text, [pattern, name]) => text.replace(pattern, name), line.trim());
}

/**
 * The few lines that say what went wrong, as code; '' when there are none. Only lines that the second run printed too
 * are taken, so that the same failure reads the same each time.
 */
export function excerpt(lines: readonly string[], again: readonly string[]): string {
  const repeated = new Set(again.map(steady));
  const telling = [...new Set(lines.map(steady))].filter(
    (line) => /\w/.test(line) && !NOISE.test(line) && repeated.has(line),
  );
  const start = [/^\w*Error\b/, /error|fail|cannot|not found/i]
    .map((sign) => telling.findIndex((line) => sign.test(line)))
    .find((index) => index !== -1);
  const shown = telling.slice(start ?? 0).slice(0, MOST_LINES);
  return shown.length > 0
    ? quote(shown.join(' ⏎ ').replace(/(?<=^|[\s'"(])\/(?=[\w.-]+\/\S*\.[cm]?[jt]sx?\b)/g, ''))
    : '';
}
