import nock from 'nock';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { RateLimited } from '../../src/github/errors.js';
import { branch, markerOf, migrated, opened, outdated, quickBot, single } from './support/world.js';

vi.mock('../../transforms/index.js', () => import('./support/migrations.js'));
// The waits between tries are real seconds, and nothing here depends on their length.
vi.mock('node:timers/promises', async (original) => {
  const timers = await original<typeof import('node:timers/promises')>();
  return { ...timers, setTimeout: (ms, ...rest) => timers.setTimeout(Math.min(ms, 50), ...rest) };
});

afterEach(() => {
  const unused = nock.pendingMocks();
  nock.cleanAll();
  expect(unused).toEqual([]);
});

const intercept = (github) => nock(github.url, { allowUnmocked: true });
const stuck = { ...outdated, 'app.js': 'oldMcp(); // STUCK\n' };

describe('a rate limit', () => {
  const inASecond = () => String(Math.ceil(Date.now() / 1000));

  it.each([
    ['primary', 'API rate limit exceeded', () => ({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': inASecond() })],
    ['secondary', 'You have exceeded a secondary rate limit', () => ({ 'retry-after': '1' })],
  ])('of the %s kind is waited out, and makes no duplicate', async (_, message, headers) => {
    const { github, repo, run } = await single();
    let limitedAt = 0;
    intercept(github)
      .post('/repos/acme/app/pulls')
      .reply(() => {
        limitedAt = github.requests.length;
        return [403, { message }, headers()];
      });
    const sentWhileWaiting = [];
    await run({ onRateLimit: () => sentWhileWaiting.push(...github.requests.slice(limitedAt)) });
    expect(sentWhileWaiting).toEqual([]);
    expect(repo.pulls()).toHaveLength(1);
    expect(github.writes().filter(({ path }) => path.endsWith('/git/commits'))).toHaveLength(1);
  });

  it('with no stated wait costs a minute, and closes nothing', async () => {
    const { github, repo, run } = await opened();
    intercept(github)
      .get(/git\/blobs/)
      .reply(403, { message: 'You have exceeded a secondary rate limit' });
    await expect(run()).rejects.toEqual(new RateLimited(60_000));
    expect(repo.pull(1).state).toBe('open');
  });
});

describe.each(['before', 'after'])('a 502 %s the effect of', (when) => {
  function spoil(github, path) {
    if (when === 'before')
      intercept(github)
        .post(new RegExp(`/${path}$`))
        .reply(502);
    else github.after(new RegExp(`^POST .*/${path}$`), () => ({ status: 502 }));
  }

  it.each(['access_tokens', 'git/trees', 'git/commits', 'git/refs', 'pulls', 'labels'])('creating %s', async (path) => {
    const { github, repo, run, writesOfRun } = await single({ ...outdated, '.github/sdkshift.yml': 'labels: [deps]' });
    spoil(github, path);
    expect((await run()).state).toBe('review');
    expect(repo.pulls()).toMatchObject([{ state: 'open', labels: ['deps'] }]);
    expect(markerOf(repo.pull(1))).toMatchObject({ head: repo.head(branch) });
    expect(await writesOfRun()).toEqual([]);
  });

  it('creating an issue', async () => {
    const { github, repo, run } = await single(stuck);
    spoil(github, 'issues');
    expect((await run()).state).toBe('blocked');
    expect(repo.issues()).toHaveLength(1);
  });

  it('creating a comment', async () => {
    const { github, repo, run } = await opened();
    repo.push({ branch, files: { 'fix.js': 'fix();\n' } });
    spoil(github, 'comments');
    await run();
    expect(repo.pull(1).comments).toHaveLength(1);
  });
});

it('takes a new token when one expires mid-job', async () => {
  const { github, repo, run } = await single();
  intercept(github)
    .post(/git\/commits$/)
    .reply(401, { message: 'Bad credentials' });
  await run({ bot: quickBot(github.expireTokens) });
  expect(github.requests.map(({ status }) => status)).toContain(401);
  expect(repo.pulls()).toHaveLength(1);
});

it.each([/git\/trees/, /git\/blobs/, /matching-refs/, /pulls\?/])(
  'closes nothing, and does not pass for done, after a 404 at %s',
  async (path) => {
    const { github, repo, run } = await opened();
    const writes = github.writes().length;
    intercept(github).get(path).reply(404, { message: 'Not Found' });
    expect(await run()).toMatchObject({ state: 'failed', detail: expect.stringContaining('could not be read') });
    expect(github.writes()).toHaveLength(writes);
    expect(repo.pull(1).state).toBe('open');
  },
);

it('stops quietly when the app is suspended mid-job', async () => {
  const { github, run } = await single();
  const suspend = () => Object.assign(github.state.installations[0], { suspended: true });
  expect((await run({ bot: quickBot(suspend) })).state).toBe('skipped');
  expect(github.writes()).toEqual([]);
});

it('names a missing permission', async () => {
  const { github, run } = await single();
  github.state.installations[0].permissions.contents = 'read';
  expect((await run()).migrations).toMatchObject([
    { state: 'failed', detail: expect.stringContaining('contents=write') },
  ]);
});

it('clones for a truncated tree, and goes by what the clone shows', async () => {
  const { github, repo, run } = await single({ ...outdated, '.github/sdkshift.yml': 'labels: [deps]' });
  const truncate = () =>
    intercept(github)
      .get(/git\/trees/)
      .reply(200, { sha: repo.head(), tree: [], truncated: true });
  for (const state of ['open', 'open', 'closed']) {
    if (state === 'closed') repo.push({ files: migrated });
    truncate();
    await run();
    expect(repo.pulls()).toMatchObject([{ state, labels: ['deps'] }]);
  }
});

it('closes nothing and shows no token when a clone fails', async () => {
  const { github, repo, run } = await opened();
  repo.push({ files: { 'README.md': 'News\n' } });
  intercept(github)
    .post(/access_tokens$/, (body) => body.repository_ids)
    .times(3)
    .reply(201, { token: 'ghs_unknown' });
  const outcome = await run();
  expect(outcome).toMatchObject({ state: 'failed', detail: expect.stringContaining('Cloning acme/app failed') });
  expect(outcome.detail).not.toContain('ghs_');
  expect(repo.pull(1).state).toBe('open');
});

it('refuses to clone a repository past the limit', async () => {
  const { github, repo, run } = await single();
  const tree = [{ path: 'model.bin', mode: '100644', sha: repo.head(), size: 3 * 2 ** 30 }];
  intercept(github)
    .get(/git\/trees/)
    .reply(200, { sha: repo.head(), tree, truncated: true });
  expect(await run()).toMatchObject({ state: 'failed', detail: expect.stringContaining('2 GB') });
  expect(github.clones).toEqual([]);
});
