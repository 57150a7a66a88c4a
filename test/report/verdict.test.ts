import { describe, expect, test } from 'vitest';
import { NO_CI } from '../../src/report/evidence.js';
import { verdictFrom, verdictOf } from '../../src/report/verdict.js';
import { combine, notApplicable, skipped } from '../../src/verify/outcome.js';
import { followUp, report } from './reports.js';

const checks = [
  { name: 'lock', heading: 'Lock', noun: 'lock' },
  { name: 'types', heading: 'Types', noun: 'type', asProof: 'a type check' },
  { name: 'own', heading: 'Own', noun: 'own', asProof: 'your scripts', ciStandsIn: true },
];
const passed = { status: 'passed', detail: 'fine' };
const inPart = { ...passed, partial: true };
const untyped = { ...inPart, notApplicable: true };
const [nothing, off] = [notApplicable('none'), skipped('off')];

/** Each check has the outcomes of one or more projects. */
function judged(outcomes, fields = {}, progress = {}) {
  const verification = Object.entries(outcomes).map(([check, each]) => ({ check, ...combine([each].flat(), '') }));
  const { state, summary } = verdictOf(report({ verification, ...fields }), checks, progress);
  return `${state}: ${summary}`;
}

test.each([
  ['no scripts', { types: passed, own: nothing }, 'ready: The type check passed.'],
  ['no outcome at all', { types: passed, own: [] }, 'ready: The type check passed.'],
  ['scripts in one project of two', { own: [passed, nothing] }, 'ready: The own check passed.'],
  ['plain JavaScript whose scripts pass', { types: untyped, own: passed }, 'ready: The own check passed.'],
  ['scripts that are off', { types: passed, own: off }, 'review: The own check did not run.'],
  ['a lockfile that was left', { lock: off, types: passed }, 'review: The lock check did not run.'],
  ['a skip beside nothing to prove', { types: passed, own: [nothing, off] }, 'review: The own check did not run.'],
  ['a skip beside a pass', { types: [untyped, off], own: passed }, 'review: The type check passed only in part.'],
  [
    'half an install',
    { types: inPart, own: off },
    'review: The own check did not run; the type check passed only in part.',
  ],
  [
    'nothing that could prove it',
    { lock: passed, types: untyped, own: nothing },
    'review: No blocker was found, but neither a type check nor your scripts ran, so run your tests.',
  ],
])('the verdict with %s', (_, outcomes, expected) => expect(judged(outcomes)).toBe(expected));

test.each([
  [{}, 'review: 1 follow-up to check, where behaviour may differ.', 'ready'],
  [{ security: true }, 'review: 1 security follow-up to look at.', 'ready'],
  [{ severity: 'blocker' }, 'needs-work: 1 blocker to resolve first.', 'needs-work'],
])('a follow-up with %j, open and ticked', (fields, open, ticked) => {
  const followUps = [followUp(fields)];
  expect(judged({ types: passed }, { followUps })).toBe(open);
  expect(judged({ types: passed }, { followUps }, { ticked: new Set(['f1']) })).toMatch(`${ticked}:`);
});

describe('their CI', () => {
  const open = { blocker: 0, security: 0, check: 0 };
  const withCi = (results, ci) => verdictFrom({ open, checks: results }, checks, { ...NO_CI, ...ci });

  test.each([
    [{ types: 'passed', own: 'not-run' }, 'ready'],
    [{ types: 'passed', own: 'partial' }, 'ready'],
    [{ types: 'not-applicable', own: 'not-applicable' }, 'ready'],
    [{ types: 'not-run', own: 'not-run' }, 'review'],
    [{ types: 'passed', own: 'failed' }, 'needs-work'],
  ])('stands in only for the check that says so: %j', (results, state) => {
    expect(withCi(results, { proofs: [{ name: 'test' }] }).state).toBe(state);
  });

  test.each([
    [{ name: 'test', url: 'https://ci.example/1' }, '[`test`](https://ci.example/1)'],
    [
      { name: '`@all`\n# [x](y)', url: 'https://ci.example/a)<b>' },
      '[`` `@all` # [x](y) ``](https://ci.example/a%29%3Cb%3E)',
    ],
    [{ name: 'test', url: 'javascript:alert(1)' }, '`test`'],
    [{ name: 'test', url: 'https://ci.example/\n@all' }, '`test`'],
    [{ name: 'x'.repeat(500), url: `https://ci.example/${'x'.repeat(500)}` }, `\`${'x'.repeat(79)}…\``],
  ])('has its job named as text (%#)', (job, shown) => {
    expect(withCi({}, { broken: [job] }).summary).toBe(`CI passes on the base and fails here, in ${shown}.`);
  });
});
