/** A failed test, or a finding of a compiler, linter or formatter. */
export interface Failure {
  /** The test's full name, or the finding's code or rule. Empty when a whole file of tests failed. */
  readonly name: string;
  /** As the tool prints it. */
  readonly file?: string;
  readonly line?: number;
  /** For what fails a run of tests without being a test, such as an unhandled rejection. */
  readonly isOfRun?: boolean;
  /** What the tool says of it, with its stack trace. */
  readonly text: readonly string[];
}

/** What a tool's output tells. */
export interface Reading {
  readonly failures: readonly Failure[];
  /** Whether the tool got to its end and listed all that is wrong. */
  readonly complete: boolean;
  /** Present for tests. */
  readonly tests?: { readonly passed: number; readonly failed: number };
}

/** Gives undefined for the output of another tool. */
export type Reader = (lines: readonly string[], command: string) => Reading | undefined;

/** No failure needs more lines than this to be told and placed. */
const LONGEST_SECTION = 400;

/** Each line that matches `heading`, with those that follow it up to the next heading or a line that matches `end`. */
export function sections(
  lines: readonly string[],
  heading: RegExp,
  end?: RegExp,
): { match: RegExpExecArray; body: string[] }[] {
  const found: { match: RegExpExecArray; body: string[] }[] = [];
  let body: string[] | undefined;
  for (const line of lines) {
    const match = heading.exec(line);
    if (match) {
      body = [];
      found.push({ match, body });
    } else if (end?.test(line)) body = undefined;
    else if (body && body.length < LONGEST_SECTION) body.push(line);
  }
  return found;
}

/** The sum of the numbers that `pattern` captures. */
export function total(lines: readonly string[], pattern: RegExp): number {
  return lines.reduce((sum, line) => sum + Number(pattern.exec(line)?.[1] ?? 0), 0);
}
