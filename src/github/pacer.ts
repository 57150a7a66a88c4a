import { setTimeout as sleep } from 'node:timers/promises';

/** The clocks that keep an account inside GitHub's limits. Workers that share an account must share one Pacer. */
export interface Pacer {
  /** Takes the lane's next free slot, pushes the one after it `gapMs` later, and returns the ms until ours. */
  reserve(lane: string, gapMs: number): Promise<number>;
  /** Holds back every request of the account. It never shortens a pause. */
  pause(account: string, ms: number): Promise<void>;
  pausedFor(account: string): Promise<number>;
}

export function memoryPacer(): Pacer {
  const nextSlot = new Map<string, number>();
  const pausedUntil = new Map<string, number>();
  const until = (time = 0): number => Math.max(0, time - Date.now());
  return {
    async reserve(lane, gapMs) {
      const wait = until(nextSlot.get(lane));
      nextSlot.set(lane, Date.now() + wait + gapMs);
      return wait;
    },
    async pause(account, ms) {
      pausedUntil.set(account, Date.now() + Math.max(ms, until(pausedUntil.get(account))));
    },
    async pausedFor(account) {
      return until(pausedUntil.get(account));
    },
  };
}

// GitHub allows 80 writes a minute and 500 an hour. A burst of 100 and then one every 9 s stays within the hour's.
const writeGapMs = 1000;
const notifyingGapMs = 3000;
const hourlyGapMs = 9000;
const hourlyBurst = 100;

export async function waitToWrite(
  pacer: Pacer,
  account: string,
  notifies: boolean,
  signal?: AbortSignal,
): Promise<void> {
  const backlog = await pacer.reserve(`${account}:hour`, hourlyGapMs);
  await sleep(Math.max(0, backlog - (hourlyBurst - 1) * hourlyGapMs), undefined, { signal });
  await sleep(await pacer.reserve(`${account}:write`, notifies ? notifyingGapMs : writeGapMs), undefined, { signal });
}
