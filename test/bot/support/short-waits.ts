// Stands in for node:timers/promises. The waits between tries are real seconds, and no test depends on their length.

/** Each wait that was asked for, in ms. */
export const waits: number[] = [];

export function setTimeout(ms: number): Promise<void> {
  waits.push(ms);
  return new Promise((resolve) => setImmediate(resolve));
}
