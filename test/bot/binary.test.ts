import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startLocalGitHub } from '../github/index.js';
import { sdkshift, v1Server } from './support/binary.js';
import { branch, unrelated, world } from './support/world.js';

it('scans, foretells and runs an organisation with a token', async () => {
  const { github } = await world({
    'acme/.github': { files: { '.github/sdkshift.yml': 'dashboard: .github' } },
    'acme/broken': { files: { 'package.json': '{' } },
    'acme/mcp-a': { files: v1Server(), topics: ['agents'] },
    'acme/mcp-b': { files: v1Server() },
    'acme/web': { files: unrelated, topics: ['agents'] },
  });
  const env = { GITHUB_API_URL: github.url, GITHUB_TOKEN: github.env.GITHUB_TOKEN };
  const cli = (line) => sdkshift(line.split(' '), env).ended;

  const scan = await cli('scan --org acme --topic agents --match !web --json --check');
  expect(scan.code).toBe(1);
  expect(JSON.parse(scan.stdout).repositories).toMatchObject([
    { repository: 'acme/mcp-a', state: 'waiting', outdated: [{ name: '@modelcontextprotocol/sdk' }] },
  ]);
  expect((await cli('scan --org acme --csv')).stdout).toMatch(/^repository,state,.*\r\nacme\/mcp-a,waiting,mcp-v2,/s);
  const dry = await cli('run --repo acme/mcp-a --dry-run');
  expect(dry.stdout).toMatch(/^\+import .*@modelcontextprotocol\/server[\s\S]*would open/m);
  expect(github.writes()).toEqual([]);

  const { code, stdout } = await cli('run --org acme --limit 1');
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /acme\/mcp-a .*opened[\s\S]*Failed \(1\)\n {2}acme\/broken[\s\S]*Waiting \(1\)\n {2}acme\/mcp-b[\s\S]*Dashboard: /,
  );
  expect(github.repo('acme/mcp-a').files(branch)['server.js']).toContain('@modelcontextprotocol/server');
  expect(github.repo('acme/.github').issues()).toHaveLength(1);
});

it('serves a webhook, logs no secret, and ends on SIGTERM', async () => {
  const { github } = await world({ 'acme/web': { files: unrelated } });
  const { child, ended, port } = sdkshift(['serve'], { ...github.env, PORT: '0', LOG_LEVEL: 'debug' });
  onTestFinished(() => void child.kill('SIGKILL'));
  await vi.waitUntil(() => port() && github.requests.some(({ path }) => path.includes('acme/web')), {
    timeout: 120_000,
  });

  const repo = github.addRepo('acme/app', { files: v1Server() });
  await github.deliver(`http://127.0.0.1:${port()}`, github.webhooks.installationRepositories('added', 'acme/app'));
  await vi.waitUntil(() => repo.pulls().length === 1, { timeout: 120_000 });
  child.kill('SIGTERM');
  const { code, stdout, stderr } = await ended;
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  for (const secret of ['ghs_', 'PRIVATE KEY', github.env.WEBHOOK_SECRET]) expect(stdout).not.toContain(secret);
});

describe('bad input', () => {
  let github: Awaited<ReturnType<typeof startLocalGitHub>>;
  beforeAll(async () => {
    github = await startLocalGitHub({ repos: { 'acme/app': { files: unrelated } } });
  });
  afterAll(() => github.stop());
  const noApp = { APP_ID: undefined, PRIVATE_KEY: undefined };

  it.each([
    ['run', {}, 2, '--repo OWNER/NAME or --org'],
    ['run --repo acme', {}, 2, 'OWNER/NAME'],
    ['scan . --org acme', {}, 2, 'not both'],
    ['scan --csv', {}, 2, 'needs --org'],
    ['run --repo acme/app', { ...noApp, GITHUB_TOKEN: undefined }, 1, 'Set GITHUB_TOKEN'],
    ['run --repo acme/app', { ...noApp, GITHUB_TOKEN: 'ghp_wrong' }, 1, 'refused the credentials'],
    ['run --repo acme/app', { ...noApp, GITHUB_TOKEN: 'ghp_wro\nng' }, 1, 'Copy it again'],
    ['run --repo acme/absent', noApp, 1, 'was not found'],
    ['run --repo acme/app', { PRIVATE_KEY: 'ghp_nonsense' }, 1, 'not a PEM key'],
    ['serve', { WEBHOOK_SECRET: '' }, 1, 'WEBHOOK_SECRET is not set'],
    ['serve', { SWEEP_CRON: 'daily' }, 1, 'not a cron expression'],
    ['serve', { APP_ID: '7' }, 1, 'Check APP_ID'],
  ])('%s with %j', async (line, change, exitCode, cure) => {
    const { code, stderr } = await sdkshift(line.split(' '), { ...github.env, PORT: '0', ...change }).ended;
    expect(stderr).toContain(cure);
    expect(stderr).not.toMatch(/ghp_|\n +at /);
    expect(code).toBe(exitCode);
  });
});
