import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect as connectTo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { dashboardBody } from '../../src/bot/organisation/dashboard/markdown.js';
import { overviewText } from '../../src/bot/organisation/dashboard/terminal.js';
import { provenMessage } from '../../src/bot/pull-request/proof.js';
import { connect, signIn, tokenAccess } from '../../src/github/access.js';
import { LimitPersists } from '../../src/github/errors.js';
import { getRepository } from '../../src/github/repositories.js';
import { waits } from './support/short-waits.js';
import { branch, markerOf, migrated, opened, outdated, quickBot, single, unrelated, world } from './support/world.js';

vi.mock('../../transforms/index.js', () => import('./support/migrations.js'));
vi.mock('node:timers/promises', () => import('./support/short-waits.js'));

const configured = (text, files = outdated) => ({ ...files, '.github/sdkshift.yml': text });
const app = (code) => ({ ...outdated, 'app.js': code });
const reviewers = ({ pull }) => [...pull.reviewers.map(({ login }) => login), ...pull.teams];

it('keeps each line of a commit short enough for a commit linter', async () => {
  const { repo } = await opened();
  for (const line of repo.commit(branch).message.split('\n')) expect(line.length).toBeLessThanOrEqual(72);
  expect(provenMessage('tree', 'base', 'Title', 'Ann <a@example.com>')).toMatch(
    /\nSigned-off-by: Ann <a@example.com>$/,
  );
});

it('names the API version in every request', async () => {
  const { github } = await opened();
  expect([...github.state.apiVersions]).toEqual(['2022-11-28']);
});

describe('reviewers and labels', () => {
  const files = configured(`reviewers: [nobody, maintainer, acme/core]\nlabels: [deps, ${'x'.repeat(60)}]`);

  it('are set as far as GitHub accepts them, also while it does not know the pull request yet', async () => {
    const { github, repo, run } = await single(files);
    github.state.lag.pulls = 5;
    await run();
    expect([reviewers(repo.pull(1)), repo.pull(1).labels]).toEqual([['maintainer', 'core'], ['deps']]);
  });

  it('lose only the team where the installation has not granted members', async () => {
    const { github, repo, run, warnings } = await single(files);
    delete github.state.installations[0].permissions.members;
    await run();
    expect(reviewers(repo.pull(1))).toEqual(['maintainer']);
    expect(warnings).toContain('Could not request reviewers (acme/core)');
  });

  it("are asked again when a draft becomes ready, and until then the dashboard names the draft's owners", async () => {
    const owners = '* @acme/all\n/*.js @ann ann@example.com # Scripts\nlib/* @acme/lib\ndocs/ @acme/docs\n';
    const code = { ...app('oldMcp(); // BLOCKER\n'), 'lib/deep/a.js': 'oldMcp();\n', '.github/CODEOWNERS': owners };
    const { repo, run } = await opened(configured('reviewers: [maintainer]', code));
    expect(dashboardBody([await run({ mode: 'scan' })], 'public')).toContain('| `@acme/all`, `@ann` |');

    repo.pull(1).pull.reviewers = [];
    repo.push({ files: outdated });
    expect((await run()).migrations[0].owners).toBeUndefined();
    expect(reviewers(repo.pull(1))).toEqual(['maintainer']);
  });
});

describe('a ruleset', () => {
  it.each([
    ['noCreation', 'creations being restricted', 'branchPrefix: deps/', 'deps/mcp-v2'],
    ['signOff', 'Signed-off-by', 'signOff: true', branch],
  ])('with %s gets one issue and one run, until the config suits it', async (rule, quote, config, name) => {
    const { github, repo, run, writesOfRun } = await opened(outdated, { rules: { [rule]: /^sdkshift/ } });
    expect(repo.issues()).toMatchObject([{ state: 'open', body: expect.stringContaining(quote) }]);
    expect(await writesOfRun()).toEqual([]);
    expect(await run({ mode: 'scan' })).toMatchObject({ state: 'failed', migrations: [{ number: 1 }] });
    expect(github.clones).toHaveLength(1);

    repo.push({ files: configured(config) });
    await run();
    expect([repo.issue(1).state, repo.pull(2).pull.head.ref]).toEqual(['closed', name]);
    expect(await writesOfRun()).toEqual([]);
  });

  it('that refuses a forced update is tried again once it has changed', async () => {
    const { github, repo, run, writesOfRun } = await opened(outdated, { rules: { noForcePush: /./ } });
    const base = repo.push({ files: app('oldMcp(2);\n') });
    repo.editBody(1, (body) => body.replace('[ ] <!--', '[x] <!--'));
    await run();
    expect(repo.issue(2).body).toContain('Cannot force-push');
    const clones = github.clones.length;
    expect(await writesOfRun()).toEqual([]);
    expect(github.clones).toHaveLength(clones);

    repo.data.rules = {};
    await run();
    expect([repo.commit(branch).parents, repo.issue(2).state]).toEqual([[base], 'closed']);
  });
});

describe('the name of the branch', () => {
  it('gives way to a branch that git would take for its folder', async () => {
    const { repo, run, writesOfRun } = await single();
    repo.push({ branch: 'sdkshift', files: { a: 'b' } });
    await run();
    expect(repo.pull(1).pull.head.ref).toBe('sdkshift-mcp-v2');
    repo.deleteBranch('sdkshift');
    expect(await writesOfRun()).toEqual([]);
  });

  it('may change without a second pull request, or a refusal being forgotten', async () => {
    const { repo, run } = await opened();
    const base = repo.push({ files: configured('branchPrefix: deps/', app('oldMcp(2);\n')) });
    await run();
    expect(repo.commit(branch).parents).toEqual([base]);
    repo.close(1);
    expect((await run()).state).toBe('refused');
    expect(repo.pulls()).toHaveLength(1);
  });
});

it.each([
  ['', true],
  ['example.com, 127.0.0.1', false],
])('goes through the proxy unless NO_PROXY (%j) exempts GitHub', async (NO_PROXY, isUsed) => {
  const { github } = await single();
  const { host, port } = new URL(github.url);
  const tunnels = [];
  const proxy = createServer().on('connect', (request, socket) => {
    tunnels.push(request.url);
    const onward = connectTo(Number(port), '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket
      .on('error', () => {})
      .pipe(onward.on('error', () => {}))
      .pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const env = { ...github.env, http_proxy: `127.0.0.1:${(proxy.address() as AddressInfo).port}`, NO_PROXY };
  expect((await getRepository(await signIn(env, 'acme', 'app'), 'acme', 'app')).name).toBe('app');
  expect([...new Set(tunnels)]).toEqual(isUsed ? [host] : []);
});

it('waits for a new token to be known, to the API and to git', async () => {
  const { github, run } = await single();
  github.state.lag.tokens = 2;
  waits.length = 0;
  expect((await run()).state).toBe('review');
  expect(waits).toEqual([1000, 2000, 1000, 2000]);
});

it("clones over HTTP whatever the operator's git config rewrites", async () => {
  const { github, run } = await single();
  const home = mkdtempSync(join(tmpdir(), 'home-'));
  writeFileSync(join(home, '.gitconfig'), `[url "file://${home}/nowhere/"]\n\tinsteadOf = ${github.url}/\n`);
  vi.stubEnv('HOME', home);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  expect((await run()).state).toBe('review');
});

it('says that pull requests are switched off, where one is needed', async () => {
  const { runAll } = await world({
    'acme/a': { files: outdated, hasPulls: false },
    'acme/b': { files: migrated, hasPulls: false },
  });
  const failed = { state: 'failed', detail: expect.stringContaining('pull requests are switched off') };
  expect(await runAll()).toMatchObject([failed, { state: 'current' }]);
});

it('does not say that nothing is outdated of what it skipped', async () => {
  const { runAll } = await world({ 'acme/a': { files: outdated, archived: true }, 'acme/b': { files: unrelated } });
  const outcomes = await runAll();
  expect(overviewText(outcomes, true)).toContain('no old SDK in 1 repository, and 1 skipped');
  expect(dashboardBody(outcomes.slice(0, 1), 'public')).toContain('**Every one was skipped.**');
});

it('names the setting that keeps Actions from opening pull requests', async () => {
  const { github, run } = await single(outdated, { actionsMayOpenPulls: false });
  const env = { GITHUB_API_URL: github.url, GITHUB_TOKEN: github.botToken('acme/app', 'github-actions[bot]') };
  const [{ detail }] = (await run({ env })).migrations;
  expect(detail).toContain('Settings → Actions → General');
  expect(detail).not.toContain('Grant');
});

it('leaves a script beside the workflows to a person, with its edit, until they have made it', async () => {
  const script = '.github/workflows/smoke.js';
  const { repo, run } = await opened({ ...outdated, [script]: 'oldMcp();\n' });
  expect(repo.files(branch)).toMatchObject({ 'app.js': 'newMcp();\n', [script]: 'oldMcp();\n' });
  expect(repo.pull(1).body).toContain('> -oldMcp();\n> +newMcp();\n');
  const blockersAfter = async (files) => {
    repo.push({ branch, files });
    await run();
    return markerOf(repo.pull(1)).blockers;
  };
  expect(await blockersAfter({ 'other.txt': 'a' })).toEqual({ 'mcp-v2/workflow-file': 1 });
  expect(await blockersAfter({ [script]: 'newMcp();\n' })).toEqual({});
});

it('closes the second issue that a lagging list led to', async () => {
  const { github, repo, run, writesOfRun } = await single(app('oldMcp(); // STUCK\n'));
  github.state.lag.lists = 3;
  await run();
  github.state.lag.lists = 0;
  await run();
  expect(repo.issues()).toHaveLength(2);
  expect((await run()).migrations).toMatchObject([{ state: 'blocked', number: 1 }]);
  expect(repo.issues()).toMatchObject([
    { state: 'open' },
    { state: 'closed', body: expect.stringContaining('repeats #1') },
  ]);
  expect(await writesOfRun()).toEqual([]);
});

it('waits ever longer at a secondary limit, though other calls succeed, and then gives up', async () => {
  const { github } = await single();
  const pauses = [];
  const pacer = {
    reserve: async () => 0,
    pausedFor: async () => 0,
    pause: async (_, ms) => void pauses.push(ms / 60_000),
  };
  const { rest } = tokenAccess(connect(github.env, pacer), github.env.GITHUB_TOKEN).octokit;
  const errors = [];
  for (let attempt = 0; attempt < 6; attempt++) {
    await rest.repos.get({ owner: 'acme', repo: 'app' });
    github.before(/^POST/, () => ({ status: 403, body: { message: 'You have exceeded a secondary rate limit' } }));
    await rest.issues.create({ owner: 'acme', repo: 'app', title: 'One' }).catch((error) => errors.push(error));
  }
  expect(pauses).toEqual([1, 2, 4, 8, 16, 30]);
  expect(errors.map((error) => error instanceof LimitPersists)).toEqual([false, false, false, false, false, true]);
});

it('skips a repository by its dates once its ETags have died with their token, until something happens', async () => {
  const { github, runAll } = await world({
    'acme/.github': { files: configured('draft: true', {}) },
    'acme/app': { files: outdated },
  });
  const repo = github.repo('acme/app');
  const bot = quickBot();
  const callsOfSweep = async () => {
    const before = github.requests.length;
    await runAll({ bot });
    return github.requests.slice(before).filter(({ path }) => path.startsWith('/repos/acme/app'));
  };
  await callsOfSweep();
  repo.close(1);
  repo.data.pushedAt = repo.pull(1).updated_at = '2020-01-01T00:00:00Z';
  expect((await callsOfSweep()).filter(({ status }) => status === 200).length).toBeGreaterThan(5);
  expect(await callsOfSweep()).toHaveLength(1);

  github.repo('acme/.github').push({ files: configured('draft: false', {}) });
  expect((await callsOfSweep()).length).toBeGreaterThan(5);
  repo.comment(1, '/sdkshift recreate');
  await callsOfSweep();
  expect(repo.pull(2).state).toBe('open');
});
