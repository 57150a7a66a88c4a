import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { memoryQueue } from '../../src/bot/queue/memory.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const job = (id, installation = 1) => ({
  kind: 'repository' as const,
  installation,
  id,
  owner: 'acme',
  name: `r${id}`,
});
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

/** Each job takes 100 ms, and then does what `end` says. */
async function start(options = {}, end = (_attempt) => undefined) {
  const queue = memoryQueue(options);
  const started = [];
  await queue.work(async (each, attempt) => {
    started.push(each.id ?? each.kind);
    await new Promise((resolve) => setTimeout(resolve, 100));
    return end(attempt);
  });
  return { queue, started };
}

it('runs one job a repository at a time, and folds those that wait into one', async () => {
  const { queue, started } = await start();
  for (const id of [1, 1, 1, 2]) await queue.add(job(id));
  await pass(50);
  expect(started).toEqual([1, 2]);
  await pass(1000);
  expect(started).toEqual([1, 2, 1]);
  expect(queue.size()).toBe(0);
});

it('puts a webhook before the sweep, and before its own delay', async () => {
  const { queue, started } = await start({ concurrency: 1 });
  for (const id of [1, 2, 3]) await queue.add(job(id), { background: true, delayMs: id === 3 ? 9000 : 0 });
  await queue.add(job(3));
  await pass(10_000);
  expect(started).toEqual([1, 3, 2]);
});

it('backs off after a failure, and then gives up', async () => {
  const { queue, started } = await start({ backoffMs: [1000, 5000] }, () => Promise.reject(new Error('502')));
  await queue.add(job(1));
  const counts = [];
  for (const ms of [1000, 1000, 5000, 60_000]) counts.push(await pass(ms).then(() => started.length));
  expect(counts).toEqual([1, 2, 3, 3]);
});

it('requeues on request without counting a failure', async () => {
  const { queue, started } = await start({ backoffMs: [] }, () => ({ requeueAfterMs: 900 }));
  await queue.add(job(1));
  await pass(3500);
  expect(started).toHaveLength(4);
});

it('drops the jobs of a repository or an installation', async () => {
  const { queue, started } = await start({ concurrency: 1 });
  for (const each of [job(1), job(2), job(3), job(4, 2), job(5, 2)]) await queue.add(each);
  await queue.drop(1, 2);
  await queue.drop(2);
  await pass(1000);
  expect(started).toEqual([1, 3]);
});

it('drains: the running job ends, aborted after the grace, and no other starts', async () => {
  const aborted = [];
  const { queue, started } = await start({ concurrency: 1 }, ({ signal }) => void aborted.push(signal.aborted));
  await queue.schedule('* * * * * *', { kind: 'sweep' });
  for (const id of [1, 2]) await queue.add(job(id));
  await Promise.all([queue.drain(50), pass(5000)]);
  expect([started, aborted]).toEqual([[1], [true]]);
});
