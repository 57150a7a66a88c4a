export type Memoized<T> = (() => Promise<T>) & { forget(): void };

/** Loads once for all callers, and again after a failure or `maxAgeMs`. */
export function memoize<T>(load: () => Promise<T>, maxAgeMs = Number.POSITIVE_INFINITY): Memoized<T> {
  let kept: { readonly value: Promise<T>; readonly at: number } | undefined;
  const forget = (): void => {
    kept = undefined;
  };
  const get = (): Promise<T> => {
    if (!kept || Date.now() - kept.at > maxAgeMs) {
      kept = { value: load(), at: Date.now() };
      kept.value.catch(forget);
    }
    return kept.value;
  };
  return Object.assign(get, { forget });
}
