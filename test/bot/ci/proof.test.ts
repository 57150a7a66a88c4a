import { expect, it } from 'vitest';
import { standingJobs } from '../../../src/bot/ci/jobs.js';
import { provingJobs } from '../../../src/bot/ci/proof.js';

const run = (name, result = 'green', fields = {}) => ({ name, result, source: 'ci', trigger: 'push', ...fields });
const proving = (runs, ecosystem = 'npm') => provingJobs(standingJobs(runs), ecosystem).map(({ name }) => name);

it.each([
  'test',
  'Unit Tests (ubuntu, 22)',
  'build (20.x)',
  'lint-and-test',
  'CI',
  'ci/circleci: test',
  'continuous-integration/travis-ci/pr',
  'runTests',
])('takes a green %s for proof', (name) => expect(proving([run(name)])).toEqual([name]));

it.each([
  'label',
  'license/cla',
  'lint',
  'ci/circleci: lint',
  'CI / notify',
  'Build docs',
  'docker-build',
  'Vercel',
  'codecov/patch',
  'test-python',
  'phpunit',
  'latest',
  'main',
])('takes a green %s for no proof', (name) => expect(proving([run(name)])).toEqual([]));

it("knows which ecosystem a job's tests are of", () => {
  expect(proving([run('PHPUnit 8.3'), run('jest')], 'composer')).toEqual(['PHPUnit 8.3']);
});

it.each([
  ['other tests still run', [run('test'), run('e2e', 'unfinished')], []],
  ['the linter still runs', [run('test'), run('lint', 'unfinished')], []],
  ['other tests are red', [run('test'), run('e2e', 'red')], []],
  ['the tests were skipped', [run('build'), run('test', 'skipped')], []],
  ['an agreement waits', [run('test'), run('license/cla', 'unfinished')], ['test']],
  ['a twin was cancelled', [run('test'), run('test', 'unfinished', { trigger: 'pull_request' })], ['test']],
  ['they are being run again', [run('test'), run('test', 'unfinished')], ['test']],
])('judges green jobs when %s', (_, runs, names) => expect(proving(runs)).toEqual(names));

it.each([
  ['red unfinished', 0],
  ['red skipped', 0],
  ['unfinished red red', 1],
  ['red green green', 1],
  ['red green red', 2],
])('stands by one run of a job that was %s', (results, index) => {
  const runs = results.split(' ').map((result, url) => run('test', result, { url }));
  expect(standingJobs(runs)).toEqual([runs[index]]);
});
