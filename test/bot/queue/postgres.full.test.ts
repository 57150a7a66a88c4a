import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { PgBoss } from 'pg-boss';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { inspectDatabase, openDatabase } from '../../../src/bot/queue/postgres/database.js';
import { postgresOutcomes } from '../../../src/bot/queue/postgres/outcomes.js';
import { postgresPacer } from '../../../src/bot/queue/postgres/pacer.js';
import { postgresQueue } from '../../../src/bot/queue/postgres/queue.js';
import { scheduleOnce } from '../../../src/bot/queue/postgres/schedule.js';
import { hasPostgres, type Postgres, startPostgres } from '../support/postgres.js';
import { idle, job, silent, until } from './support.js';

describe.skipIf(!hasPostgres)('on PostgreSQL', () => {
  let postgres: Postgres;
  let url: string;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  beforeEach(async () => {
    url = await postgres.database();
  });
  afterAll(() => postgres.remove());

  async function worker(options = {}) {
    const database = await openDatabase(url, silent);
    const queue = postgresQueue(database, silent, { pollMs: 20, ...options });
    onTestFinished(() => queue.drain(0).then(database.close));
    return { database, queue };
  }

  it('lets workers install at once, and never gives two of them one repository', async () => {
    const workers = await Promise.all([worker(), worker(), worker()]);
    const running = new Set();
    const [ran, overlaps] = [new Set(), []];
    for (const { queue } of workers) {
      await queue.work(async (each) => {
        if (running.has(each.id)) overlaps.push(each.id);
        running.add(each.id);
        if (!each.confirming) for (const other of workers) await other.queue.add({ ...each, confirming: true });
        await queue.counts();
        running.delete(each.id);
        ran.add(each.id);
      });
    }
    for (let round = 0; round < 30; round++) await Promise.all(workers.map(({ queue }) => queue.add(job(round % 3))));
    await idle(workers[0].queue);
    expect([ran.size, overlaps]).toEqual([3, []]);
  });

  it('carries on from the database of release 0.1.0', async () => {
    const boss = new PgBoss({ connectionString: url, schema: 'sdkshift_queue', supervise: false, schedule: false });
    await boss.start();
    await boss.stop({ graceful: false });
    for (const name of ['tables.sql', 'jobs.sql'])
      await postgres.sql(
        url,
        `\n${readFileSync(new URL(`../fixtures/release-0.1.0/${name}`, import.meta.url), 'utf8')}`,
      );
    // As if it had been left just now.
    await postgres.sql(url, "UPDATE sdkshift_queue.job SET start_after = now(), keep_until = now() + interval '1 day'");

    const { database, queue } = await worker({ concurrency: 1 });
    const waiting = { kind: 'repository', installation: 1, id: 7, owner: 'acme', name: 'app' } as const;
    await queue.add(waiting);
    const ran = [];
    await queue.work(async (each) => void ran.push(each));
    await idle(queue);
    expect(ran[0]).toEqual(waiting);
    expect(ran.map(({ kind }) => kind).sort()).toEqual(['dashboard', 'installation', 'repository', 'sweep']);
    expect((await postgresOutcomes(database).failures()).get(7)).toMatchObject({ repository: 'acme/config' });
    expect(await postgresPacer(database).pausedFor('installation:1')).toBeGreaterThan(0);
  });

  it('fires a tick on one worker only', async () => {
    const databases = [(await worker()).database, (await worker()).database];
    const claims = [];
    const fire = vi.fn(async () => {});
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2030-01-01T00:00:00.900Z') });
    onTestFinished(() => void vi.useRealTimers());
    const crons = databases.map((database) => {
      const query = (...args) => database.query(...args).finally(() => claims.push(args));
      return scheduleOnce({ ...database, query }, 'sweep', '1 0 0 1 1 *', fire);
    });
    vi.setSystemTime(new Date('2030-01-01T00:00:01.500Z'));
    await until(() => expect(claims).toHaveLength(2));
    for (const cron of crons) cron.stop();
    expect(fire).toHaveBeenCalledOnce();
  });

  it('leaves the job that a drain aborts, and those that wait, to the next worker', async () => {
    const [first, second] = [await worker({ concurrency: 1, backoffMs: [] }), await worker()];
    for (const id of [1, 2]) await first.queue.add(job(id));
    const handle = vi.fn((_, { signal }) => once(signal, 'abort').then(() => Promise.reject(signal.reason)));
    await first.queue.work(handle);
    await until(() => expect(handle).toHaveBeenCalled());
    await first.queue.drain(0);
    expect(await second.queue.counts()).toEqual({ waiting: 2, running: 0 });
  });

  it('runs a stored job of version 1, leaves one of a later version, and drops one that is unreadable', async () => {
    const { database, queue } = await worker();
    const stored = [
      { version: 1, failures: 0, job: { kind: 'repository', installation: 1, id: 5, owner: 'acme', name: 'r5' } },
      { version: 999, task: 'new' },
      { version: 1, job: 'nonsense' },
    ];
    for (const [index, data] of stored.entries()) await database.boss.send('jobs', data, { singletonKey: `k${index}` });
    const handle = vi.fn(async (_job) => undefined);
    await queue.work(handle);
    await until(async () =>
      expect(await database.query('SELECT data, start_after > now() AS later FROM sdkshift_queue.job')).toEqual([
        { data: stored[1], later: true },
      ]),
    );
    expect(handle.mock.calls.map(([each]) => each)).toEqual([job(5)]);
  });

  it('says why it cannot use a database, and never quotes the password', async () => {
    expect(await inspectDatabase(url)).toContain('will create');
    expect(await postgres.sql(url, "SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'sdkshift%'")).toBe('0');
    await postgres.sql(url, 'CREATE ROLE guest LOGIN');
    await expect(openDatabase(url.replace('postgres@', 'guest@'), silent)).rejects.toThrow('GRANT CREATE');
    await expect(openDatabase(postgres.url('absent', 'postgres:hunter2'), silent)).rejects.toThrow(
      /^Cannot use the database \(database "absent" does not exist\)\. Check DATABASE_URL[^2]*$/,
    );
    await worker();
    await postgres.sql(url, 'INSERT INTO sdkshift.versions VALUES (999)');
    await expect(openDatabase(url, silent)).rejects.toThrow('Upgrade sdkshift');
  });
});
