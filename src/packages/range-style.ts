import semver from 'semver';

/** `1.2.3`, `=v1.2.3`, `~1.2` or `1.2.x`: every range that holds a version more tightly than a caret may. */
const TIGHT = /^(==?|~|)\s*(v?)(\d+(?:\.(?:\d+|[x*])){0,3})(?:-[\w.-]+)?$/i;

/**
 * `range` as the author of `model` would write it, with the numbers of `release`. It never allows more than `range`.
 * `toNpm` reads a range of the ecosystem.
 */
export function inStyleOf(
  model: string,
  range: string,
  release: string,
  toNpm: (range: string) => string | undefined,
): string {
  const [, operator = '', v = '', version] = TIGHT.exec(model.trim()) ?? [];
  if (version === undefined) return range;
  const numbers = release.split('.');
  const parts = version.split('.').map((part, index) => (/\d/.test(part) ? (numbers[index] ?? '0') : part));
  const holdsMinor = /^\d+\.\d/.test(version);
  // `3.25` allows 3.25.0, where `~3.25.76` may be needed.
  const candidates = [operator + v + parts.join('.'), ...(holdsMinor ? [`~${release}`] : [])];
  return candidates.find((candidate) => isWithin(toNpm(candidate), toNpm(range) ?? '')) ?? range;
}

/** Whether `outer` allows every version that `inner` does. Both are npm's. */
export function isWithin(inner: string | undefined, outer: string): boolean {
  return Boolean(inner && semver.validRange(inner) && semver.validRange(outer) && semver.subset(inner, outer));
}
