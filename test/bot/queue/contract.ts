import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { memoryOutcomes } from '../../../src/bot/queue/last-outcomes.js';
import { memoryQueue } from '../../../src/bot/queue/memory.js';
import { openDatabase } from '../../../src/bot/queue/postgres/database.js';
import { postgresOutcomes } from '../../../src/bot/queue/postgres/outcomes.js';
import { postgresPacer } from '../../../src/bot/queue/postgres/pacer.js';
import { postgresQueue } from '../../../src/bot/queue/postgres/queue.js';
import { memoryPacer } from '../../../src/github/pacer.js';
import { hasPostgres, type Postgres, startPostgres } from '../support/postgres.js';
import { gate, idle, job, silent, until } from './support.js';

const hour = 3_600_000;

/** What both backends must do. PostgreSQL's run is in the full tier. */
export function testContract(kind: 'memory' | 'postgres') {
  const test = it.skipIf(kind === 'postgres' && !hasPostgres);
  let postgres: Postgres | undefined;
  let url: string;
  beforeAll(async () => {
    if (kind !== 'postgres' || !hasPostgres) return;
    postgres = await startPostgres();
    url = await postgres.database();
  });
  afterAll(() => postgres?.remove());

  async function connect() {
    const database = await openDatabase(url, silent);
    onTestFinished(database.close);
    await database.query('TRUNCATE sdkshift_queue.job CASCADE');
    return database;
  }

  async function open(options = {}) {
    const queue = postgres ? postgresQueue(await connect(), silent, { ...options, pollMs: 20 }) : memoryQueue(options);
    onTestFinished(() => queue.drain(0));
    const started = [];
    const work = (handle = (_job, _attempt) => undefined) =>
      queue.work(async (each, attempt) => {
        started.push(each.id ?? each.kind);
        return handle(each, attempt);
      });
    return { queue, started, work };
  }

  /** The views of two workers. */
  const twice = async (inMemory, inPostgres) =>
    postgres ? [inPostgres(await connect()), inPostgres(await connect())] : Array(2).fill(inMemory());

  test('runs one job a repository at a time, and folds those that wait into one', async () => {
    const { queue, started, work } = await open();
    const held = gate();
    await work((each) => (each.id === 1 ? held.passed : undefined));
    await queue.add(job(1));
    await until(() => expect(started).toEqual([1]));
    for (const id of [1, 1, 1, 2]) await queue.add(job(id));
    await until(async () => expect([started, await queue.counts()]).toEqual([[1, 2], { waiting: 1, running: 1 }]));
    held.open();
    await idle(queue);
    expect(started).toEqual([1, 2, 1]);
  });

  test('puts a webhook before the sweep, and before its own delay', async () => {
    const { queue, started, work } = await open({ concurrency: 1 });
    for (const id of [1, 2, 3]) await queue.add(job(id), { background: true, delayMs: id === 3 ? hour : 0 });
    await queue.add(job(3));
    await queue.add(job(3), { background: true, delayMs: hour });
    await work();
    await idle(queue);
    expect(started).toEqual([3, 1, 2]);
  });

  test('hands over the latest form of a job', async () => {
    const { queue, work } = await open();
    await queue.add({ ...job(1), confirming: true });
    await queue.add({ ...job(1), name: 'renamed' });
    const handle = vi.fn();
    await work(handle);
    await idle(queue);
    expect(handle.mock.calls.map(([each]) => each)).toEqual([{ ...job(1), name: 'renamed' }]);
  });

  test('retries a failure once for each backoff, and then gives up', async () => {
    const { queue, started, work } = await open({ backoffMs: [0, 10] });
    await queue.add(job(1));
    await work(() => Promise.reject(new Error('502')));
    await idle(queue);
    expect(started).toEqual([1, 1, 1]);
  });

  test('waits out a backoff, unless a webhook comes', async () => {
    const { queue, started, work } = await open({ concurrency: 1, backoffMs: [hour] });
    await queue.add(job(1));
    await queue.add(job(2), { background: true });
    await work(() => (started.length === 1 ? Promise.reject(new Error('502')) : undefined));
    await until(async () => expect([started, await queue.counts()]).toEqual([[1, 2], { waiting: 1, running: 0 }]));
    await queue.add(job(1));
    await idle(queue);
    expect(started).toEqual([1, 2, 1]);
  });

  test('requeues on request without counting a failure', async () => {
    const { queue, started, work } = await open({ backoffMs: [] });
    await queue.add(job(1));
    await work(() => (started.length < 6 ? { requeueAfterMs: 1 } : undefined));
    await idle(queue);
    expect(started).toHaveLength(6);
  });

  test('drops the jobs of a repository or an installation', async () => {
    const { queue, started, work } = await open({ concurrency: 1 });
    for (const each of [job(1), job(2), job(3), job(4, 2), job(5, 2), { kind: 'sweep' } as const])
      await queue.add(each);
    await queue.drop(1, 2);
    await queue.drop(2);
    await work();
    await idle(queue);
    expect(started).toEqual([1, 3, 'sweep']);
  });

  test('fires a schedule', async () => {
    const { queue, started, work } = await open();
    await work();
    await queue.schedule('* * * * * *', { kind: 'sweep' });
    await until(() => expect(started.slice(0, 2)).toEqual(['sweep', 'sweep']));
  });

  test.for([
    ['ends within the grace', hour, false],
    ['is aborted after the grace', 10, true],
  ] as const)('drains: the running job %s, and no other starts', async ([, graceMs, isAborted]) => {
    const { queue, started, work } = await open({ concurrency: 1 });
    const held = gate();
    const ended = [];
    for (const id of [1, 2]) await queue.add(job(id));
    await work(async (_, { signal }) => {
      signal.addEventListener('abort', held.open);
      await held.passed;
      ended.push(signal.aborted);
    });
    await until(() => expect(started).toEqual([1]));
    const drained = queue.drain(graceMs);
    if (!isAborted) held.open();
    await drained;
    expect([started, ended]).toEqual([[1], [isAborted]]);
  });

  test('gives each write of any worker a slot of its own', async () => {
    const pacers = await twice(memoryPacer, postgresPacer);
    const waits = await Promise.all([...pacers, ...pacers, ...pacers].map((pacer) => pacer.reserve('a:write', hour)));
    expect(waits.map((ms) => Math.round(ms / hour)).sort()).toEqual([0, 1, 2, 3, 4, 5]);
    expect(await pacers[0].reserve('b:write', hour)).toBe(0);
  });

  test('pauses an account for all workers, and never shortens the pause', async () => {
    const [one, other] = await twice(memoryPacer, postgresPacer);
    await one.pause('a', hour);
    await other.pause('a', 1);
    expect(await other.pausedFor('a')).toBeGreaterThan(hour / 2);
    expect(await other.pausedFor('b')).toBe(0);
  });

  test("shows each worker the others' outcomes", async () => {
    const [one, other] = await twice(memoryOutcomes, postgresOutcomes);
    const failed = { repository: 'acme/app', state: 'failed', detail: 'A \0 in a name' };
    expect([await one.replace(7, failed), await other.replace(7, failed)]).toEqual([true, false]);
    await one.replace(8, { state: 'ready' });
    expect(await other.failures()).toEqual(new Map([[7, failed]]));
    expect([await other.replace(7, undefined), await one.replace(7, undefined)]).toEqual([true, false]);
    expect((await one.failures()).size).toBe(0);
  });
}
