import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { sdkshift, v1Server } from '../support/binary.js';
import { hasPostgres, type Postgres, startPostgres } from '../support/postgres.js';
import { unrelated, world } from '../support/world.js';
import { until } from './support.js';

describe.skipIf(!hasPostgres)('two `serve` processes on one database', () => {
  let postgres: Postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.remove());

  async function cluster() {
    const { github } = await world({ 'acme/web': { files: unrelated } });
    const DATABASE_URL = await postgres.database();

    async function startWorker() {
      const { child, ended, port } = sdkshift(['serve'], { ...github.env, DATABASE_URL, PORT: '0' });
      onTestFinished(() => void child.kill('SIGKILL'));
      await vi.waitUntil(() => port() || child.exitCode !== null, { timeout: 240_000 });
      if (!port()) throw new Error((await ended).stderr);
      const origin = `http://127.0.0.1:${port()}`;
      const metrics = async () => (await fetch(`${origin}/metrics`)).text();
      return { child, ended, origin, metrics };
    }
    const idle = (worker) =>
      until(async () =>
        expect(await worker.metrics()).toMatch(/jobs\{state="waiting"\} 0\n.*jobs\{state="running"\} 0/),
      );
    /** Adds a repository, and tells each of the workers. */
    async function announce(name, ...workers) {
      const repo = github.addRepo(name, { files: v1Server() });
      const webhook = github.webhooks.installationRepositories('added', name);
      const statuses = await Promise.all(workers.map(({ origin }) => github.deliver(origin, webhook)));
      for (const status of statuses) expect([200, 202]).toContain(status);
      return repo;
    }
    const attemptsToOpen = (name) => github.writes().filter(({ path }) => path === `/repos/${name}/pulls`).length;
    return { github, startWorker, idle, announce, attemptsToOpen };
  }

  it('open one pull request a repository for webhooks that come twice, and count without names', async () => {
    const { startWorker, idle, announce, attemptsToOpen } = await cluster();
    const workers = await Promise.all([startWorker(), startWorker()]);
    const names = ['acme/one', 'acme/two', 'acme/three'];
    const repos = await Promise.all(names.map((name) => announce(name, ...workers, ...workers)));
    await idle(workers[0]);
    expect(repos.map((repo) => repo.pulls().length)).toEqual([1, 1, 1]);
    expect(names.map(attemptsToOpen)).toEqual([1, 1, 1]);

    const metrics = (await Promise.all(workers.map((worker) => worker.metrics()))).join('');
    const opened = [...metrics.matchAll(/^sdkshift_actions_total\{migration="mcp-v2",action="open"\} (\d+)/gm)];
    expect(opened.reduce((sum, [, count]) => sum + Number(count), 0)).toBe(3);
    expect(metrics).toMatch(/^sdkshift_github_requests_total\{method="POST",status="201"\}/m);
    expect(metrics).not.toContain('acme');

    for (const { child } of workers) child.kill('SIGTERM');
    for (const { ended } of workers) expect(await ended).toMatchObject({ code: 0, stderr: '' });
  });

  it('finish the job of the one that is killed', async () => {
    const { github, startWorker, idle, announce, attemptsToOpen } = await cluster();
    const victim = await startWorker();
    const survivor = await startWorker();
    await idle(survivor);

    // Held still, the survivor cannot take the job first. With no sweep to come, only the queue can bring it there.
    survivor.child.kill('SIGSTOP');
    github.after(/^POST \/repos\/acme\/app\/git\/refs/, async () => {
      victim.child.kill('SIGKILL');
      await victim.ended;
      survivor.child.kill('SIGCONT');
    });
    const repo = await announce('acme/app', victim);
    await victim.ended;
    expect(repo.pulls()).toEqual([]);

    await until(() => expect(repo.pulls()).toHaveLength(1));
    await idle(survivor);
    expect(attemptsToOpen('acme/app')).toBe(1);
  });

  it('lose neither the running job nor a webhook when the database stops', async () => {
    const { github, startWorker, idle, announce, attemptsToOpen } = await cluster();
    const workers = await Promise.all([startWorker(), startWorker()]);
    await idle(workers[0]);

    const stopped = new Promise((resolve) =>
      github.after(/^POST \/repos\/acme\/running\/git\/refs/, () => postgres.stop().then(resolve)),
    );
    const repos = [await announce('acme/running', workers[0])];
    await stopped;
    for (const [index, worker] of workers.entries()) {
      repos.push(await announce(`acme/during-${index}`, worker));
      expect(await worker.metrics()).toContain('sdkshift_queue_up 0');
      expect((await fetch(`${worker.origin}/ping`)).status).toBe(200);
    }
    expect(repos.flatMap((repo) => repo.pulls())).toEqual([]);

    await postgres.start();
    await until(() => expect(repos.map((repo) => repo.pulls().length)).toEqual([1, 1, 1]));
    await idle(workers[1]);
    expect(['acme/running', 'acme/during-0', 'acme/during-1'].map(attemptsToOpen)).toEqual([1, 1, 1]);
    for (const { child } of workers) child.kill('SIGTERM');
    for (const { ended } of workers) {
      expect(await ended).toMatchObject({ code: 0, stderr: '', stdout: expect.stringContaining('database is back') });
    }
  });
});
