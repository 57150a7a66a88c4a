import { describe, expect, it, vi } from 'vitest';
import { dashboardBody } from '../../../src/bot/organisation/dashboard/markdown.js';
import { ensureDashboard } from '../../../src/bot/organisation/dashboard/publish.js';
import { overviewText } from '../../../src/bot/organisation/dashboard/terminal.js';
import { signIn } from '../../../src/github/access.js';
import { listRepositories } from '../../../src/github/repositories.js';
import { startLocalGitHub } from '../../github/index.js';
import { manifest, outdated, quickBot, single, unrelated, world } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));

const configured = (text, files = outdated) => ({ files: { ...files, '.github/sdkshift.yml': text } });
const withCode = (code) => ({ files: { ...outdated, 'app.js': code } });
const states = (outcomes) => Object.fromEntries(outcomes.map(({ repository, state }) => [repository.slice(5), state]));

it('opens no more than the limit, and the rest in the next run', async () => {
  const { github, runAll } = await world({ 'acme/a': { files: outdated }, 'acme/b': { files: outdated } });
  expect(states(await runAll({ allowance: { remaining: 1 } }))).toEqual({ a: 'review', b: 'waiting' });
  expect(github.clones).toHaveLength(1);
  expect(states(await runAll({ allowance: { remaining: 1 } }))).toEqual({ a: 'review', b: 'review' });
});

it("lists past one page, and a user's account too", async () => {
  const many = Array.from({ length: 101 }, (_, index) => [`acme/r${index}`, {}]);
  const repos = Object.fromEntries([...many, ['ann/tool', {}], ['operator/secret', { private: true }]]);
  const github = await startLocalGitHub({ repos, users: ['ann', 'operator'] });
  const token = { GITHUB_API_URL: github.url, GITHUB_TOKEN: github.env.GITHUB_TOKEN };
  for (const env of [token, github.env]) {
    const count = async (owner) => (await listRepositories(await signIn(env, owner), owner)).length;
    expect([await count('acme'), await count('ann'), await count('operator')]).toEqual([101, 1, 1]);
    await expect(count('nobody')).rejects.toThrow(/nobody/);
  }
  await github.stop();
});

describe('config', () => {
  it('comes from the organisation, then _extends, then the repository', async () => {
    const { github, runAll } = await world({
      'acme/.github': { private: true, ...configured('labels: [org]\ndraft: true\nforks: true', {}) },
      'acme/presets': { files: { 'team.yml': 'labels: [team]\ncommitStyle: conventional' } },
      'acme/plain': { fork: true, files: outdated },
      'acme/own': configured('_extends: presets:team.yml\ndraft: false'),
    });
    await runAll();
    expect(github.repo('acme/plain').pull(1)).toMatchObject({ labels: ['org'], pull: { draft: true } });
    expect(github.repo('acme/own').pull(1)).toMatchObject({
      labels: ['team'],
      title: expect.stringMatching(/^chore/),
      pull: { draft: false },
    });
  });

  it('that is invalid gives one issue and nothing else, until it is fixed', async () => {
    const { github, repo, run, writesOfRun } = await single(configured('draft: true\n"@ann #1": 2').files);
    expect(await run()).toMatchObject({ state: 'failed', detail: expect.stringContaining('sdkshift.yml:2') });
    expect(github.writes()).toHaveLength(1);
    expect(repo.issue(1).body).toContain('Line 2: `@ann #1` is not a setting');
    expect(await writesOfRun()).toEqual([]);

    repo.push(configured('draft: true'));
    await run();
    expect([repo.issue(1).state, repo.pull(2).state]).toEqual(['closed', 'open']);
  });

  it('of the organisation that is invalid is reported once, where it lives', async () => {
    const { github, runAll } = await world({
      'acme/.github': configured('lables: []', {}),
      'acme/a': { files: outdated },
      'acme/b': { files: outdated },
    });
    expect(states(await runAll())).toEqual({ '.github': 'failed', a: 'failed', b: 'failed' });
    expect(github.writes()).toMatchObject([{ path: '/repos/acme/.github/issues' }]);
  });

  it.each([
    ['other/presets', 'must name a repository of acme'],
    ['missing', 'does not exist'],
    ['app', 'in a circle'],
    ['app:../../x.yml', 'must not hold'],
  ])('cannot extend %s', async (target, fault) => {
    const { run } = await single(configured(`\n_extends: ${target}`).files);
    expect((await run()).detail).toMatch(new RegExp(`:2: _extends .*${fault}`));
  });
});

describe('the dashboard', () => {
  it('shows each state, hides private repositories, and is edited in place', async () => {
    const { github, runAll } = await world({
      'acme/board': { files: unrelated },
      'acme/clean': { files: outdated },
      'acme/done': { files: outdated },
      'acme/declined': { files: outdated },
      'acme/rough': withCode('oldMcp(); // BLOCKER\n'),
      'acme/secret': { private: true, ...withCode('oldMcp(); // BLOCKER\n') },
      'acme/stuck': withCode('oldMcp(); // STUCK\n'),
      'acme/broken': { files: { 'package.json': '{' } },
      'acme/old': { archived: true, files: outdated },
    });
    const access = await signIn(github.env, 'acme');
    const publish = (outcomes) => ensureDashboard(quickBot(), access, 'acme', 'board', outcomes);
    await publish(await runAll());
    github.repo('acme/done').merge(1);
    github.repo('acme/declined').close(1);
    github.addRepo('acme/new', { files: outdated });

    const outcomes = await runAll({ mode: 'scan' });
    expect(states(outcomes)).toEqual({
      ...{ board: 'current', broken: 'failed', clean: 'review', declined: 'refused', done: 'merged' },
      ...{ new: 'waiting', old: 'skipped', rough: 'needs-work', secret: 'needs-work', stuck: 'blocked' },
    });
    await publish(outcomes);
    const writes = github.writes().length;
    await publish(outcomes);
    expect(github.writes()).toHaveLength(writes);

    const [{ body }, ...others] = github.repo('acme/board').issues();
    expect(others).toEqual([]);
    expect(body).toContain('**1 of 8 migrated.**');
    expect(body).toContain('| `mcp-v2/blocker` | 2 |');
    expect(body).toContain('- 1 private repository');
    expect(body).not.toContain('secret');
    expect(dashboardBody(outcomes, 'private')).toContain('acme/secret');
    expect(overviewText(outcomes, false)).toMatch(/Needs work \(2\)\n {2}acme\/rough .*1 blocker.*\n {2}acme\/secret/);
    await expect(ensureDashboard(quickBot(), access, 'acme', 'absent', outcomes)).rejects.toThrow('does not exist');
  });

  it('shows the protocol of each server, and clones only those on v2, once', async () => {
    const onV2 = (code) => ({
      files: {
        'package.json': manifest({ '@modelcontextprotocol/server': '^2.0.0' }),
        'app.js': `import '@modelcontextprotocol/server/stdio';\n${code}\n`,
      },
    });
    const { github, runAll } = await world({
      'acme/modern': onV2('serveStdio(createServer);'),
      'acme/moved': onV2('new StdioServerTransport();'),
      'acme/old': { files: outdated },
    });
    const options = { bot: quickBot(), mode: 'scan' as const, forOverview: true };
    await runAll(options);
    expect(overviewText(await runAll(options), false)).toMatch(
      /acme\/moved +2025 only\n +acme\/old +2025 only\n +acme\/modern +2026-07-28 and 2025/,
    );
    expect(github.clones.toSorted()).toEqual(['acme/modern', 'acme/moved']);
  });

  it("stays within GitHub's limit for any number of repositories", () => {
    const outcomes = Array.from({ length: 5000 }, (_, index) => ({
      ...{ repository: `acme/r${index}`, url: `https://example.com/acme/r${index}`, visibility: 'public' },
      ...{ state: 'failed', detail: 'x'.repeat(1000), outdated: [], migrations: [] },
    }));
    const body = dashboardBody(outcomes, 'public');
    expect(body.length).toBeLessThanOrEqual(65_536);
    expect(body).toMatch(/and \d+ more/);
  });
});
