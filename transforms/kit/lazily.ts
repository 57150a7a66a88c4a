interface Store<Key, Result> {
  has(key: Key): boolean;
  get(key: Key): Result | undefined;
  set(key: Key, result: Result): unknown;
}

/** What a map holds for a key. It is computed and put there when it is first asked for. */
export function remembered<Key, Result>(results: Store<Key, Result>, key: Key, compute: (key: Key) => Result): Result {
  const known = results.get(key);
  if (known !== undefined || results.has(key)) return known as Result;
  const result = compute(key);
  results.set(key, result);
  return result;
}

/** Computes something about an object when it is first asked for. */
export function lazily<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => remembered(results, key, compute);
}
