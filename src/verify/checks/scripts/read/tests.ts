import { type Failure, type Reader, type Reading, sections, total } from './reading.js';

export const vitest: Reader = (lines) => {
  const summary = lines.filter((line) => /^ +Tests {2}(?:\d|no tests)/.test(line));
  if (summary.length === 0) return lines.some((line) => line.startsWith('No test files found')) ? NO_TESTS : undefined;
  // Tests that fail with one error are listed above it together.
  let text: string[] = [];
  const failed = sections(lines, /^ FAIL {2}(?:\|[^|]+\| | [^ ]+ {2})?(.+?)(?: > (.+)| \[ .+ \])?$/, /^⎯/)
    .toReversed()
    .map(({ match: [, file, name = ''], body }) => {
      if (body.length > 0) text = body;
      return { file, name, text };
    });
  const unhandled = sections(lines, /^⎯+ (Unhandled (?:Rejection|Error)|Uncaught Exception) ⎯/, /^⎯/).map(
    ({ match: [, kind], body }) => ({ name: `${kind}: ${body.find(Boolean)}`, text: body, isOfRun: true }),
  );
  const counted = total(summary, /(\d+) passed/) + total(summary, /(\d+) failed/);
  const leftOut = ['skipped', 'todo', 'expected fail'].map((word) => total(summary, new RegExp(`(\\d+) ${word}`)));
  const hasEnded = leftOut.reduce((sum, count) => sum + count, counted) >= total(summary, /\((\d+)\)/);
  return testReading([...failed.reverse(), ...unhandled, ...lowCoverage(lines)], summary, hasEnded);
};

export const jest: Reader = (lines) => {
  const summary = lines.filter((line) => /^Tests: +(?:\d+ \w+, )*\d+ total/.test(line));
  if (summary.length === 0) return lines.some((line) => line.startsWith('No tests found')) ? NO_TESTS : undefined;
  // A long run lists its failures a second time.
  const repeat = lines.lastIndexOf('Summary of all failing tests');
  const failures: Failure[] = [];
  let file: string | undefined;
  const heading = /^ ?(?:FAIL|PASS) +(?:.* )?(\S+\.\w+)(?: \(.*\))?$|^ {2}● (.+)/;
  for (const { match, body } of sections(lines.slice(repeat + 1), heading, /^Test Suites:/)) {
    const [, path, name] = match;
    file = path ?? file;
    if (name === undefined || name === 'Console') continue;
    failures.push({ file, name: name === 'Test suite failed to run' ? '' : name, text: body });
  }
  const suites = lines.filter((line) => line.startsWith('Test Suites:'));
  const hasEnded = total(suites, /(\d+) of \d+/) + total(suites, /(\d+) skipped/) >= total(suites, / of (\d+) total/);
  return testReading([...failures, ...lowCoverage(lines)], summary, hasEnded);
};

export const mocha: Reader = (lines) => {
  const start = lines.findIndex((line) => /^ {2}\d+ passing \(/.test(line));
  if (start === -1) return undefined;
  const rest = lines.slice(start);
  const failures = sections(rest, /^ {2}\d+\) (.+)/).map(({ match: [, first = ''], body }) => {
    // The name takes a line for each suite, and ends with a colon.
    const all = [first, ...body];
    const length = all.findIndex((line) => line.endsWith(':')) + 1 || 1;
    const titles = all.slice(0, length).map((line) => line.trim());
    return { name: titles.join(' > ').replace(/:$/, ''), text: all.slice(length) };
  });
  const summary = rest.filter((line) => /^ {2}\d+ (?:passing|failing)/.test(line));
  return testReading(failures, summary, true);
};

/** Bun names each file above its tests, prints an error before the line of its test, and lists the failures again. */
const BUN_STRAY = '# Unhandled error between tests';

export const bunTest: Reader = (lines) => {
  const summary = lines.filter((line) => /^ +\d+ (?:pass|fail)$/.test(line));
  if (!lines.some((line) => /^Ran \d+ tests? across /.test(line))) return undefined;
  const repeat = lines.findIndex((line) => /^\d+ tests? (?:failed|skipped):$/.test(line));
  const failures: Failure[] = [];
  let file: string | undefined;
  let text: string[] = [];
  for (const line of repeat === -1 ? lines : lines.slice(0, repeat)) {
    const [ends, path, result, name = ''] =
      /^(?:::group::)?(\S+\.[cm]?[jt]sx?):$|^\((pass|fail|skip|todo)\) (.+?)(?: \[[\d.]+m?s\])?$/.exec(line) ?? [];
    if (result === 'fail') failures.push({ file, name, text });
    // Such an error stands between two rules.
    const isStray = /^-{9,}$/.test(line) && text.slice(0, -1).includes(BUN_STRAY);
    if (isStray)
      failures.push({ file, name: 'Unhandled error', isOfRun: true, text: text.slice(text.indexOf(BUN_STRAY) + 1) });
    file = path ?? file;
    text = ends || isStray ? [] : [...text.slice(-100), line];
  }
  const strays = failures.filter(({ isOfRun }) => isOfRun).length;
  return testReading(failures, summary, strays >= total(lines, /^ +(\d+) errors?$/));
};

/** Node prints TAP to a pipe up to version 22, and its `spec` format after that or on request. */
export const nodeTest: Reader = (lines) => {
  const summary = lines.filter((line) => /^[#ℹ] (?:pass|fail|cancelled) +\d+$/.test(line));
  if (summary.length === 0) return undefined;
  const failures = summary[0]?.startsWith('#') ? tapFailures(lines) : specFailures(lines);
  const tests = { passed: total(summary, /pass +(\d+)/), failed: total(summary, /(?:fail|cancelled) +(\d+)/) };
  return { failures, tests, complete: failures.length >= total(summary, /fail +(\d+)/) - parentsIn(lines) };
};

/** A test whose subtests fail is counted, and has nothing of its own to say. */
const parentsIn = (lines: readonly string[]): number => lines.filter((line) => line.includes('subtestsFailed')).length;

function tapFailures(lines: readonly string[]): Failure[] {
  const failures: Failure[] = [];
  const titles: string[] = [];
  let comments: string[] = [];
  for (const { match, body } of sections(lines, /^( *)(?:# Subtest: (.*)|(not )?ok \d+ (?:- )?(.*))/)) {
    const [, indent = '', opened, not, title = ''] = match;
    const depth = Math.floor(indent.length / 4);
    if (opened !== undefined) {
      titles.splice(depth, titles.length, opened);
      continue;
    }
    if (not && !/# (?:TODO|SKIP)/.test(title) && !body.some((line) => line.includes('subtestsFailed'))) {
      const location = body.map((line) => /^ +location: '(.+)'/.exec(line)?.[1]).find(Boolean);
      const error = sections(body, /^ +(?:error|stack): (?:\|-|(.*))/, /^ +(?:\w+: |\.\.\.$)(?<!Error: )/);
      const text = error.flatMap((part) => [part.match[1]?.replace(/^(['"])(.*)\1$/, '$2') ?? '', ...part.body]);
      const failure = nodeFailure([...titles.slice(0, depth), title].join(' > '), location, text);
      // What a file prints as it crashes comes before its result.
      const printed = comments.length > 0 ? comments : commentsIn(lines);
      failures.push(failure.name === '' ? { ...failure, text: [...printed, ...text] } : failure);
    }
    comments = commentsIn(body);
  }
  return failures;
}

function commentsIn(lines: readonly string[]): string[] {
  const end = lines.findIndex((line) => line.startsWith('# Subtest: '));
  return (end === -1 ? lines : lines.slice(0, end)).flatMap((line) => /^# (.*)/.exec(line)?.[1] ?? []);
}

function specFailures(lines: readonly string[]): Failure[] {
  const listed = lines.slice(lines.lastIndexOf('✖ failing tests:') + 1);
  return sections(listed, /^test at (.+)/).map(({ match: [, location], body: [title = '', ...text] }) =>
    nodeFailure(title.replace(/^. | \([\d.]+ms\)$/g, ''), location, text),
  );
}

/** A file that fails as a whole is reported as a test with the file's name. */
function nodeFailure(name: string, location: string | undefined, text: readonly string[]): Failure {
  const [, file, line] = /^(.+):(\d+):\d+$/.exec(location ?? '') ?? [];
  const isWholeFile = file !== undefined && (name.endsWith(file) || file.endsWith(`/${name}`));
  return isWholeFile ? { name: '', file, text } : { name, file, line: Number(line) || undefined, text };
}

const NO_TESTS: Reading = { failures: [], complete: true, tests: { passed: 0, failed: 0 } };

function lowCoverage(lines: readonly string[]): Failure[] {
  return lines.flatMap((line) => {
    const [, measure] = /^(?:ERROR: Coverage|Jest: .*coverage threshold) for (\w+) /.exec(line) ?? [];
    return measure ? { name: `coverage of ${measure}`, text: [line], isOfRun: true } : [];
  });
}

function testReading(failures: readonly Failure[], summary: readonly string[], hasEnded: boolean): Reading {
  const tests = { passed: total(summary, /(\d+) pass/), failed: total(summary, /(?<!expected )(\d+) fail/) };
  return { failures, tests, complete: hasEnded && failures.length >= tests.failed };
}
