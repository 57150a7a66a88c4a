import { pino } from 'pino';
import { expect, it, vi } from 'vitest';
import { memoryQueue } from '../../../src/bot/queue/memory.js';
import { jobHandler } from '../../../src/bot/server/jobs.js';
import { connect } from '../../../src/github/access.js';
import { createApp } from '../../../src/github/app.js';
import { readAppCredentials } from '../../../src/github/credentials.js';
import { serve, until } from '../support/serve.js';
import { branch, outdated, quickBot, unrelated, world } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));

it('sweeps at start; a second sweep writes nothing and uses no rate limit for any repository', async () => {
  const { github } = await world({
    'acme/.github': { files: { '.github/sdkshift.yml': 'dashboard: .github' } },
    'acme/app': { files: outdated },
    'acme/stuck': { files: { ...outdated, 'app.js': 'oldMcp(); // STUCK\n' } },
    'acme/other': { files: unrelated },
    'acme/empty': {},
    'beta/app': { files: outdated },
    'gone/app': { files: outdated },
  });
  for (const repo of github.state.repos) repo.pushedAt = '2020-01-01T00:00:00Z';
  github.state.installations[2].suspended = true;
  const { queue, idle, logs } = await serve(github);
  await idle();
  expect(['acme', 'beta', 'gone'].map((owner) => github.repo(`${owner}/app`).pulls().length)).toEqual([1, 1, 0]);
  expect(github.repo('acme/.github').issue(1).body).toContain('acme/stuck');
  expect(logs).toContainEqual(expect.objectContaining({ job: expect.any(String), repository: 'acme/app' }));

  const [requests, clones] = [github.requests.length, github.clones.length];
  await queue.add({ kind: 'sweep' });
  await idle();
  const second = github.requests.slice(requests).filter(({ path }) => /^\/repos\/(?!acme\/\.github)/.test(path));
  expect(second.length).toBeGreaterThan(0);
  expect(second.filter(({ status }) => status !== 304)).toEqual([]);
  expect(second.filter(({ path }) => path.includes('acme/other'))).toEqual([]);
  expect(github.requests.slice(requests).filter(({ method }) => method !== 'GET')).toEqual([]);
  expect(github.clones).toHaveLength(clones);
});

it('finds on its schedule what no webhook told', async () => {
  const { github } = await world({ 'acme/app': { files: unrelated } });
  const repo = github.repo('acme/app');
  await serve(github, { schedule: '* * * * * *' });
  await until(() => expect(github.requests.some(({ path }) => path.includes('/blobs/'))).toBe(true));
  repo.push({ files: outdated });
  await until(() => expect(repo.pulls()).toHaveLength(1));
  repo.comment(1, '/sdkshift ignore');
  await until(() => expect(repo.pull(1).state).toBe('closed'));
});

it('carries a pull request through its life by webhooks', async () => {
  const { github } = await world({ 'acme/other': { files: unrelated } });
  const { webhooks } = github;
  const { deliver, idle } = await serve(github);
  await idle();

  const repo = github.addRepo('acme/app', { files: outdated });
  const added = webhooks.installationRepositories('added', 'acme/app');
  await deliver(added, added, added);
  expect(
    github
      .writes()
      .map(({ path }) => path.split('/').at(-1))
      .slice(0, 4),
  ).toEqual(['trees', 'commits', 'refs', 'pulls']);
  const writes = github.writes().length;
  await deliver(webhooks.installation('acme'), webhooks.push('acme/app'));
  expect(github.writes()).toHaveLength(writes);

  repo.push({ files: { 'app.js': 'oldMcp(2);\n' } });
  await deliver(webhooks.push('acme/app'));
  expect(repo.files(branch)['app.js']).toBe('newMcp(2);\n');

  const base = repo.push({ files: { 'README.md': 'News\n' } });
  repo.editBody(1, (body) => body.replace('[ ] <!-- sdkshift:refresh', '[x] <!-- sdkshift:refresh'));
  await deliver(webhooks.pullRequest('acme/app', 1, 'edited'));
  expect(repo.commit(branch).parents).toEqual([base]);

  repo.push({ branch, files: { 'fix.js': 'fix();\n' } });
  await deliver(webhooks.pullRequest('acme/app', 1, 'synchronize'));
  expect(repo.pull(1).comments).toHaveLength(1);

  repo.comment(1, '/sdkshift ignore');
  await deliver(webhooks.issueComment('acme/app', 1));
  expect(repo.pulls()).toMatchObject([{ state: 'closed' }]);
});

it('hears of their CI by webhook, shows it on the dashboard, and then sweeps for free', async () => {
  const { github } = await world({
    'acme/.github': { files: { '.github/sdkshift.yml': 'dashboard: .github' } },
    'acme/app': { files: { ...outdated, 'app.js': 'oldMcp(); // CHECK\n' } },
  });
  const { webhooks } = github;
  const repo = github.repo('acme/app');
  const { deliver, idle, queue } = await serve(github);
  await idle();
  const [heard, clones] = [github.requests.length, github.clones.length];
  await deliver(...['check_run', 'check_suite'].map((event) => webhooks.checkCompleted('acme/app', branch, event)));
  expect(github.requests).toHaveLength(heard);

  const { job } = repo.workflow(branch);
  job('test', 'failure');
  // The red one is on the second page.
  for (let shard = 0; shard < 110; shard++) job(`shard ${shard}`, 'success');
  await deliver(webhooks.checkCompleted('acme/app', branch, 'check_run', { sender: { login: 'sdkshift[bot]' } }));
  expect(repo.pull(1).body).toMatch(/^🟡.*CI fails in/);
  repo.workflow('HEAD').job('test', 'success');
  await deliver(webhooks.checkCompleted('acme/app', repo.data.defaultBranch, 'check_suite'));
  expect(github.repo('acme/.github').issue(1).body).toContain('### Needs work (1)');
  repo.status(branch, 'smoke', 'failure');
  repo.status('HEAD', 'smoke', 'success');
  await deliver(webhooks.status('acme/app'));
  expect(repo.pull(1).body).toMatch(/^⛔.*`smoke`/);

  const requests = github.requests.length;
  await queue.add({ kind: 'sweep' });
  await idle();
  const second = github.requests.slice(requests).filter(({ path }) => path.startsWith('/repos/acme/app'));
  expect(new Set(second.map(({ status }) => status))).toEqual(new Set([304]));
  expect(github.clones).toHaveLength(clones);
});

it('looks at nothing for a forged webhook, another branch, plain talk or its own doing', async () => {
  const { github } = await world({ 'acme/app': { files: outdated } });
  const { webhooks } = github;
  const { deliver, idle, origin } = await serve(github);
  await idle();
  const requests = github.requests.length;

  expect(await github.deliver(origin, webhooks.push('acme/app'), 'development')).toBe(400);
  github.repo('acme/app').comment(1, 'Looks good');
  await deliver(
    webhooks.push('acme/app', branch),
    webhooks.issueComment('acme/app', 1),
    webhooks.pullRequest('acme/app', 1, 'opened', { sender: { login: 'sdkshift[bot]' } }),
  );
  expect(github.requests).toHaveLength(requests);
  expect([(await fetch(`${origin}/ping`)).status, (await fetch(`${origin}/other`)).status]).toEqual([200, 404]);
});

it('serves other installations while one is rate limited, and comes back to it', async () => {
  const { github } = await world({ 'acme/app': { files: outdated }, 'beta/app': { files: outdated } });
  const limit = { status: 403, body: { message: 'secondary rate limit' }, headers: { 'retry-after': '1' } };
  github.after(/^POST \/repos\/acme\/app\/git\/commits/, () => limit);
  const { idle, logs } = await serve(github);
  await idle();
  expect(logs.filter(({ msg }) => msg === 'Rate limited').map(({ installation }) => installation)).not.toContain(2);
  expect(logs.map(({ msg }) => msg)).toContain('Rate limited');
  expect(['acme', 'beta'].map((owner) => github.repo(`${owner}/app`).pulls().length)).toEqual([1, 1]);
});

it("shows a failure on the dashboard, and applies a change of the organisation's config", async () => {
  const { github } = await world({
    'acme/.github': { files: { '.github/sdkshift.yml': 'dashboard: .github' } },
    'acme/app': { files: outdated, rules: { noCreation: /^sdkshift/ } },
  });
  const shared = github.repo('acme/.github');
  const { idle, deliver } = await serve(github);
  await idle();
  expect(shared.issue(1).body).toContain('### Failed (1)');

  shared.push({ files: { '.github/sdkshift.yml': 'dashboard: .github\nenabled: false' } });
  await deliver(github.webhooks.push('acme/.github'));
  expect(shared.issue(1).body).not.toContain('Failed');
});

it('sends no further write once a job is aborted', async () => {
  const { github } = await world({ 'acme/app': { files: outdated } });
  const abort = new AbortController();
  github.after(/^POST .*\/git\/trees/, () => abort.abort());
  const app = createApp(connect(github.env), readAppCredentials(github.env));
  const handle = jobHandler({ app, bot: quickBot(), queue: memoryQueue(), log: pino({ enabled: false }) });
  const job = {
    kind: 'repository',
    installation: 1,
    id: github.repo('acme/app').data.id,
    owner: 'acme',
    name: 'app',
  } as const;
  expect(await handle(job, { id: 'a', signal: abort.signal })).toEqual({ requeueAfterMs: 0 });
  expect(github.writes().map(({ path }) => path)).toEqual(['/repos/acme/app/git/trees']);
});

it('cuts off a webhook that declares no length and passes the limit', async () => {
  const { github } = await world({});
  const { origin } = await serve(github);
  const post = (megabytes) =>
    fetch(`${origin}/api/github/webhooks`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'x-github-event': 'push',
        'x-github-delivery': '1',
        'x-hub-signature-256': 'sha256=00',
      },
      body: ReadableStream.from(Array(megabytes).fill(Buffer.alloc(1024 * 1024, ' '))),
      duplex: 'half',
    });
  expect((await post(1)).status).toBe(400);
  await expect(post(26)).rejects.toThrow('fetch failed');
  expect((await fetch(`${origin}/ping`)).status).toBe(200);
});
