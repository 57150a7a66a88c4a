import { AsyncLocalStorage } from 'node:async_hooks';

// All jobs of an installation share one client, so a job's signal travels with its calls and not with the client.
const signals = new AsyncLocalStorage<AbortSignal>();

/** Once `signal` is aborted, `work` sends no further write, not even one that is waiting for its turn. */
export function withWritesUntil<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return signals.run(signal, work);
}

export function writeSignal(): AbortSignal | undefined {
  return signals.getStore();
}
