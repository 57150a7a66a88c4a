import { expect, it, onTestFinished, vi } from 'vitest';
import { memoryPacer, waitToWrite } from '../../src/github/pacer.js';

vi.mock('node:timers/promises', () => ({ setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) }));

it("keeps four busy jobs within GitHub's limits on writes, and other accounts free", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const pacer = memoryPacer();
  const times = [];
  const jobs = Array.from({ length: 4 }, async () => {
    for (let write = 0; write < 250; write++) {
      await waitToWrite(pacer, 'busy', write % 4 === 3);
      times.push(Date.now());
    }
  });
  await vi.advanceTimersByTimeAsync(600_000);
  expect(await pacer.reserve('other:write', 1000)).toBe(0);
  await Promise.all([...jobs, vi.runAllTimersAsync()]);

  const most = (ms) => Math.max(...times.map((start) => times.filter((at) => at >= start && at < start + ms).length));
  expect(most(60_000)).toBeLessThanOrEqual(80);
  expect(most(3_600_000)).toBeLessThanOrEqual(500);
  expect(most(3_600_000)).toBeGreaterThan(480);
});
