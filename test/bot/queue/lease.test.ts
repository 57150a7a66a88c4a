import { expect, it, onTestFinished, vi } from 'vitest';
import { underLease } from '../../../src/bot/queue/postgres/lease.js';

it.for([
  ['is renewed', async () => true, false],
  ['is taken', async () => false, true],
  ['cannot be renewed', () => Promise.reject(new Error('down')), true],
  ['gets no answer', () => new Promise<boolean>(() => {}), true],
] as const)('a job whose lease %s', async ([, renew, isAborted]) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const beforeExpiry = async (lost) => vi.advanceTimersByTimeAsync(29_000).then(() => lost.aborted);
  expect(await underLease(30_000, renew, beforeExpiry)).toBe(isAborted);
});
