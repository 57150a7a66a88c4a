import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { scripts as check } from '../../../src/verify/checks/scripts/index.js';
import { runner } from '../../../src/verify/checks/scripts/run.js';
import { combine } from '../../../src/verify/outcome.js';
import { checkers, runners } from './outputs.js';
import { projectContext } from './project.js';

const source = (side) => Array.from({ length: 30 }, (_, at) => `${side} ${at}`).join('\n');
const red = (output) => ({ ok: false, output });
const green = (output = '') => ({ ok: true, output });

/** Runs the check on copies whose commands give prepared answers: one for all runs, a list by turn, or a function. */
async function checked(scripts, answers) {
  const files = { 'package.json': { scripts }, 'a.js': source('old'), 'b.js': '', 'a.test.js': source('test') };
  const context = projectContext(files, { 'a.js': source('new') });
  const log = [];
  const copyOf = (side) => {
    const written = new Map();
    const copy = {
      root: '/repo',
      failedInstallScripts: [],
      read: (path) => written.get(path) ?? context[side].read(path),
      write: (path, text) => written.set(path, text),
      async run(command, { env }) {
        const turn = log.filter((entry) => entry === `${side}: ${command}`).length;
        log.push(`${side}: ${command}`);
        const answer = [answers[side] ?? green()].flat();
        const given = answer[turn] ?? answer[0];
        return typeof given === 'function' ? given(command, copy, env) : given;
      },
    };
    return copy;
  };
  const copies = { before: copyOf('before'), after: copyOf('after') };
  const project = { ...context, sandbox: async () => ({}), withWorkingCopy: (side, use) => use(copies[side]) };
  const { findings, ...row } = combine(await runner.inProject(project), 'nothing');
  return { ...row, log, blockers: findings.map(({ file, line, message }) => `${file}:${line} ${message}`) };
}

describe.each(Object.entries(runners))('%s', (command, print) => {
  const before = red(print([['old', 3]], 5));

  test('an old failure that moved is not ours', async () => {
    expect(await checked({ test: command }, { before, after: red(print([['old', 9]], 5)) })).toMatchObject({
      status: 'passed',
      detail: '`test` failed only where it did before',
    });
  });

  test('an old failure hides no new one', async () => {
    const after = red(
      print(
        [
          ['old', 4],
          ['saves', 7],
        ],
        4,
      ),
    );
    const { status, blockers } = await checked({ test: command }, { before, after });
    expect(status).toBe('failed');
    expect(blockers).toEqual([
      expect.stringMatching(/^a.test.js:7 The test `(notes . )?saves` now fails in `test`: `Error: no saves`$/),
    ]);
  });

  test('tests that no longer run are a failure', async () => {
    const { blockers } = await checked({ test: command }, { before, after: red(print([['old', 3]], 2)) });
    expect(blockers).toEqual([expect.stringContaining('3 tests that passed before no longer run in `test`.')]);
  });

  test('so is a suite that dies', async () => {
    const after = red('/repo/a.js:2\nTypeError: gone\n    at load (/repo/a.js:2:1)');
    expect((await checked({ test: command }, { before, after })).blockers).toEqual([
      `a.js:2 \`test\` now fails at \`${command}\`: \`TypeError: gone\``,
    ]);
  });
});

test.each(Object.entries(checkers))('%s is compared finding by finding', async (command, print) => {
  const before = red(print([['old', 3]]));
  expect((await checked({ lint: command }, { before, after: red(print([['old', 8]])) })).status).toBe('passed');
  const after = red(
    print([
      ['old', 8],
      ['fresh', 12],
    ]),
  );
  expect((await checked({ lint: command }, { before, after })).blockers).toEqual([
    expect.stringMatching(/^a.js:12 `lint` now reports `\S+`: `no fresh`$/),
  ]);
});

test('Prettier is compared file by file', async () => {
  const print = (...files) =>
    red(`Checking formatting...\n${files.map((file) => `[warn] ${file}\n`).join('')}[warn] Code style issues found.`);
  const { blockers } = await checked(
    { format: 'prettier -c .' },
    { before: print('b.js'), after: print('a.js', 'b.js') },
  );
  expect(blockers).toEqual(['a.js:1 `format` now fails on this file. Run the formatter on it.']);
});

test('what a linter finds in the output of our build does not count', async () => {
  const listing = (file) => (command, copy) => {
    copy.write('dist/a.js', 'built');
    return command === 'tsc' ? green() : red(`Checking formatting...\n[warn] ${file}`);
  };
  const scripts = { build: 'tsc', format: 'prettier -c .' };
  expect((await checked(scripts, { after: listing('dist/a.js') })).detail).toBe('`build`, `format` passed');
  expect((await checked(scripts, { after: listing('elsewhere/a.js') })).status).toBe('failed');
});

test('a green repository is run once, on the migrated side alone', async () => {
  expect(await checked({ build: 'tsc', test: 'jest' }, { after: green(runners.jest([], 2)) })).toMatchObject({
    status: 'passed',
    detail: '`build`, `test` passed',
    log: ['after: tsc', 'after: jest'],
  });
});

test('the old side is built and runs what failed, and a new failure is run again', async () => {
  const after = (command) => (command === 'node t.js' ? red('bad') : green());
  const { log } = await checked({ build: 'tsc', lint: 'xo', test: 'node t.js' }, { after });
  expect(log.slice(3)).toEqual(['before: tsc', 'before: node t.js', 'after: node t.js']);
});

test('a failure that does not come again is not blamed', async () => {
  const { vitest } = runners;
  const [before, flaky] = [green(vitest([], 3)), red(vitest([['flaky', 2]], 2))];
  expect((await checked({ test: 'vitest' }, { before, after: [flaky, before] })).status).toBe('passed');
  const both = red(
    vitest(
      [
        ['flaky', 2],
        ['real', 5],
      ],
      1,
    ),
  );
  const { blockers } = await checked({ test: 'vitest' }, { before, after: [both, red(vitest([['real', 5]], 2))] });
  expect(blockers).toEqual([expect.stringContaining('real')]);
});

test('in `a && b`, an old failure of a does not hide b', async () => {
  const lint = red(checkers['eslint .']([['old', 3]]));
  const answer = (last) => (command) => (command === 'eslint .' ? lint : last);
  const sides = { before: answer(green()), after: answer(red('Error: gone')) };
  expect((await checked({ test: 'eslint . && node t.js' }, sides)).blockers).toEqual([
    expect.stringContaining('`test` now fails at `node t.js`: `Error: gone`'),
  ]);
});

test('a fixer mends nothing for a later gate', async () => {
  const after = (command, copy) => {
    if (command === 'eslint --fix') copy.write('a.js', 'mended');
    return command === 'eslint --fix' || copy.read('a.js') === 'mended' ? green() : red('untidy');
  };
  expect((await checked({ lint: 'eslint --fix', format: 'prettier -c .' }, { after })).status).toBe('failed');
});

test('a file that no longer loads is named, and one that never loaded excuses its tests', async () => {
  const unloaded = red(' FAIL  a.test.js [ a.test.js ]\nError: gone\n⎯⎯\n      Tests  2 passed (2)');
  const failing = red(runners.vitest([['old', 3]], 4));
  expect((await checked({ test: 'vitest' }, { before: failing, after: unloaded })).blockers).toEqual([
    'a.test.js:1 The tests in `a.test.js` no longer run in `test`: `Error: gone`',
  ]);
  expect((await checked({ test: 'vitest' }, { before: unloaded, after: failing })).status).toBe('passed');
});

test('a test that runs twice, as source and compiled, gets one blocker', async () => {
  const failed = runners.jest([['saves', 7]], 1);
  const after = red(`${failed.replaceAll('a.test.js', 'dist/a.test.js')}\n${failed}`);
  expect((await checked({ test: 'jest' }, { after })).blockers).toEqual([expect.stringMatching(/^a.test.js:7 /)]);
});

test('a runner that ends well without running its tests is caught', async () => {
  const { status } = await checked({ test: 'mocha' }, { before: green('  3 passing (1ms)'), after: green('') });
  expect(status).toBe('failed');
});

const oldFailure = red(runners.jest([['old', 3]], 2));
test.each([
  ['no test ran', { test: 'jest' }, green('No tests found, exiting with code 0'), 'ran no test'],
  ['no test passes', { test: 'jest' }, red(runners.jest([['old', 3]], 0)), 'has no test that passes'],
  ['time ran out', { test: 'jest' }, { ...red(''), timedOut: true }, 'ran out of time'],
  ['the old side did not build', { build: 'tsc' }, red('a.js(1,1): error TS2322: no'), 'did not build'],
  ['an unknown tool is red on both sides', { lint: 'vet' }, red('sh: vet: not found'), 'hide a new failure: `sh: vet'],
  ['a runner stops at its first failure', { test: 'jest --bail' }, oldFailure, 'could hide'],
  ['a wrapper may have stopped early', { test: 'node all.js' }, oldFailure, 'could hide'],
  ['a syntax error stops the compiler', { tsc: 'tsc' }, red("a.js(1,1): error TS1005: ';' expected."), 'could hide'],
  ['the only tests watch', { test: 'jest --watch' }, green(), 'watches files, and was not run'],
])('it is no pass when %s', async (_name, scripts, answer, reason) => {
  const row = await checked(scripts, { before: answer, after: answer });
  expect(row).toMatchObject({ status: 'skipped', detail: expect.stringContaining(reason), blockers: [] });
  expect(row.notApplicable).toBeUndefined();
});

test('a script that checks nothing for its owner either holds nothing back', async () => {
  const unconfigured = red("ESLint couldn't find a configuration file.");
  const scripts = { lint: 'eslint .' };
  expect(await checked(scripts, { before: unconfigured, after: unconfigured })).toMatchObject({
    notApplicable: true,
    detail: '`lint` has no ESLint config to run with, so it checks nothing',
  });
  expect((await checked(scripts, { before: green(), after: unconfigured })).status).toBe('failed');
  const lacking = red(
    "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'globals' imported from /repo/eslint.config.js",
  );
  expect((await checked(scripts, { before: lacking, after: lacking })).notApplicable).toBe(true);
  expect((await checked(scripts, { before: green(), after: lacking })).status).toBe('failed');
  const crash = red('Oops! Something went wrong!');
  expect((await checked(scripts, { before: crash, after: crash })).notApplicable).toBeUndefined();
});

test.each([
  '? How would you like to configure ESLint?',
  'Invalid project directory provided, no such directory: /repo/lint',
])('`next lint` that says "%s" holds nothing back', async (output) => {
  const row = await checked({ lint: 'next lint' }, { before: red(output), after: red(output) });
  expect(row.notApplicable).toBe(true);
});

test('a Next.js build gets stand-ins for the fonts that it cannot download', async () => {
  const url = 'https://fonts.googleapis.com/css2?family=Geist+Mono:wght@100..900&display=swap';
  const build = (end) => (_command, copy, env) => {
    const path = env.NEXT_FONT_GOOGLE_MOCKED_RESPONSES;
    if (!path) return red(`while requesting ${url}\nFailed to fetch Geist Mono from Google Fonts.`);
    const module = {};
    runInNewContext(copy.read(path.replace('/repo/', '')), { module });
    expect(Object.keys(module.exports)).toEqual([url]);
    expect(module.exports['https://fonts.googleapis.com/css2?family=Other']).toContain('@font-face');
    return end;
  };
  const scripts = { build: 'next build' };
  expect(await checked(scripts, { after: build(green()) })).toMatchObject({ detail: '`build` passed' });
  expect((await checked(scripts, { before: build(green()), after: build(red('No page')) })).status).toBe('failed');
});

test('a runner that is given its files by `find` is compared test by test', async () => {
  const run = red(runners['node --test']([['old', 3]], 5));
  const row = await checked({ test: "node --test $(find src -name '*.test.js' | sort)" }, { before: run, after: run });
  expect(row.detail).toBe('`test` failed only where it did before');
});

test("an error between Bun's tests is a failure like any other", async () => {
  const stray = `# Unhandled error between tests\n${'-'.repeat(31)}\nerror: late\n${'-'.repeat(31)}\n`;
  const withStrays = (count) =>
    red(`${runners['bun test']([['old', 3]], 2).replace('\n', `\n${stray.repeat(count)}`)}\n ${count} errors`);
  const before = withStrays(1);
  expect(await checked({ test: 'bun test' }, { before, after: before })).toMatchObject({ status: 'passed' });
  const { blockers } = await checked({ test: 'bun test' }, { before, after: withStrays(2) });
  expect(blockers).toEqual([expect.stringContaining('now fails outside any test: `error: late`')]);
});

test('a chore that fails in the same way on both sides holds nothing back', async () => {
  const offline = (message) => (command) => (command.includes('links.js') ? red(message) : green());
  const scripts = { ci: 'npm run links && npm run lint', links: 'node links.js', lint: 'eslint .' };
  const before = offline('fetch failed');
  const row = await checked(scripts, { before, after: before });
  expect(row).toMatchObject({ status: 'passed', detail: expect.stringContaining('fails as it did in `links`') });
  expect(!row.partial || row.notApplicable).toBe(true);
  const other = await checked(scripts, { before, after: offline('Cannot find module') });
  expect(other.partial && !other.notApplicable).toBe(true);
});

test('a repository with no such scripts has nothing to prove', async () => {
  expect(await checked({ start: 'node a.js' }, {})).toMatchObject({ notApplicable: true, log: [] });
});

test('a message is plain text, and the same on every run', async () => {
  const noisy = [1, 2].map((run) => red(`Error: \`x\` \u202e\u0007 after ${run} ms in /tmp/t${run}/f\nseed ${run}`));
  expect((await checked({ test: 'node t.js' }, { after: noisy })).blockers).toEqual([
    expect.stringContaining("`node t.js`: `Error: 'x' \uFFFD\uFFFD after <duration> in /tmp/<name>/f`"),
  ]);
});

test('blockers are capped, and the row has the full count', async () => {
  const many = Array.from({ length: 50 }, (_, at) => [`t${at}`, 1]);
  const { blockers, detail } = await checked({ test: 'jest' }, { after: red(runners.jest(many, 0)) });
  expect([blockers.length, detail]).toEqual([20, '`test` has 50 new failures (the first are listed)']);
});

test('a test that fails for a type error that is already reported is no second blocker', () => {
  const typeError = { rule: 'm/type-error', severity: 'blocker', file: 'a.ts', line: 7, message: 'TS2353: no' };
  const quoting = (place) => ({ file: 'a.test.ts', line: 1, message: `No longer run: \`${place}:3 - error TS2353\`` });
  expect([check.repeats(quoting('a.ts:7'), typeError), check.repeats(quoting('a.ts:8'), typeError)]).toEqual([
    true,
    false,
  ]);
});
