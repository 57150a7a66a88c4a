import type { Aspect } from '../../../../transforms/kit/wire.js';

/** The parts of a value by their paths, such as `content.0.text.id`. A long text has a part for each line. */
export type Leaves = ReadonlyMap<string, string>;

const DAY_MS = 24 * 60 * 60_000;
const DEPTH = 40;
const MEASURE =
  'duration|elapsed|uptime|took|latency|heap|memory|\\brss\\b|\\bpid\\b|(?:execution|response|processing).?time';
const MEASURED_KEY = new RegExp(MEASURE, 'i');
const MEASURED_TEXT = new RegExp(`(${MEASURE})([^\\d\\n]{0,20})[\\d.]+|\\b[\\d.]{1,20} ?(?:ms|milliseconds)\\b`, 'gi');

/** What changes from run to run, or with any edit to a file, and is known by its looks. */
const NOISE: readonly [RegExp, string][] = [
  // A stack's frames, also inside quoted text.
  [/\n[ \t]{1,12}at [^\n]*|\\{1,4}n {1,12}at [^\n\\"]*/g, ''],
  [/(\.[cm]?[jt]sx?):\d+(?::\d+)?/g, '$1'],
  [/node_modules\/[^\s'")]+/g, 'node_modules/…'],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '<uuid>'],
  [/(localhost|127\.0\.0\.1|\[::1?\]):\d+/g, '$1:<port>'],
];

export function leavesOf({ value, exact }: Aspect): Leaves {
  const leaves = new Map<string, string>();
  const visit = (part: unknown, path: readonly string[]): void => {
    const parsed = typeof part === 'string' ? jsonIn(part) : undefined;
    const inner = parsed ?? part;
    // Text that holds JSON is not the same as that JSON.
    if (parsed) leaves.set(`${path.join('.')} (as text)`, 'true');
    if (typeof inner === 'object' && inner !== null && path.length < DEPTH) {
      const entries = Object.entries(inner).filter(([, each]) => each !== undefined);
      if (entries.length === 0) leaves.set(path.join('.'), Array.isArray(inner) ? '[]' : '{}');
      for (const [key, each] of entries) visit(each, [...path, key]);
    } else if (typeof inner === 'string') {
      for (const [index, line] of steady(inner, exact).split('\n').entries())
        leaves.set(path.join('.') + (index > 0 ? ` (line ${index + 1})` : ''), JSON.stringify(line));
    } else if (typeof inner === 'number' && !exact && MEASURED_KEY.test(path.slice(-2).join('.'))) {
      leaves.set(path.join('.'), '<measured>');
    } else leaves.set(path.join('.'), withoutClock(String(inner)));
  };
  visit(value, []);
  return leaves;
}

function jsonIn(text: string): object | undefined {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function steady(text: string, exact = false): string {
  const masked = NOISE.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), withoutClock(text));
  return exact ? masked : masked.replace(MEASURED_TEXT, '$1$2<measured>');
}

/** Only times near the present, since a date that was sent must come back as it did. */
function withoutClock(text: string): string {
  const unlessNow = (written: string, ms: number): string => (Math.abs(ms - Date.now()) < DAY_MS ? '<now>' : written);
  return text
    .replace(/\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?/g, (time) => unlessNow(time, Date.parse(time)))
    .replace(/(?<!\d)(\d{10})(?:\d{3})?(?:\.\d+)?(?!\d)/g, (time, seconds) => unlessNow(time, seconds * 1000));
}
