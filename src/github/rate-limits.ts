import { LRUCache } from 'lru-cache';
import { LimitPersists, RateLimited, type RequestFailure } from './errors.js';
import type { Pacer } from './pacer.js';

/** By account and route: how many secondary limits it has met in a row. Other routes may succeed in between. */
export type Strikes = LRUCache<string, number>;

const maxStrikes = 5;
const minuteMs = 60_000;

export function createStrikes(): Strikes {
  return new LRUCache({ max: 10_000, ttl: 120 * minuteMs });
}

/** If the failure is a rate limit, pauses the account for as long as GitHub wants, and throws. */
export async function throwIfLimited(
  { pacer, strikes }: { readonly pacer: Pacer; readonly strikes: Strikes },
  account: string,
  route: string,
  { status, message, response }: RequestFailure,
): Promise<void> {
  if (!response || (status !== 403 && status !== 429)) return;
  const { headers } = response;
  const statedMs = Number(headers['retry-after']) * 1000 || 0;
  const resetAt = headers['x-ratelimit-remaining'] === '0' ? Number(headers['x-ratelimit-reset']) * 1000 : 0;
  if (resetAt) {
    const wait = Math.max(statedMs, Math.max(0, resetAt - Date.now()) + 1000);
    await pacer.pause(account, wait);
    throw new RateLimited(wait);
  }
  if (!statedMs && status !== 429 && !/rate limit/i.test(message)) return;

  // Requests that were under way together meet one limit, not one each.
  const isNew = (await pacer.pausedFor(account)) === 0;
  const count = Math.max(1, (strikes.get(route) ?? 0) + (isNew ? 1 : 0));
  strikes.set(route, count);
  const wait = Math.max(statedMs, Math.min((statedMs || minuteMs) * 2 ** (count - 1), 30 * minuteMs));
  await pacer.pause(account, wait);
  if (count <= maxStrikes) throw new RateLimited(wait);
  throw new LimitPersists(`GitHub's secondary rate limit still holds after ${maxStrikes} waits. Try again in an hour.`);
}
