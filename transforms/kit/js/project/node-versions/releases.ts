import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';

/** A line of Node releases, and what is known to be published of it. */
export interface NodeLine {
  readonly major: number;
  /** For a file that names a whole version. */
  readonly release: string;
  /** The variants of the official image that have a tag for that release. */
  readonly variants: RegExp;
  /** Those that have a tag for the major alone, on 20.19 or later. */
  readonly earlierVariants: RegExp;
}

export const NODE_20: NodeLine = {
  major: 20,
  release: '20.20.2',
  variants: /^(?:-alpine(?:3\.2[23])?|(?:-bullseye|-bookworm|-trixie)?(?:-slim)?)$/,
  earlierVariants: /^-alpine3\.2[01]$/,
};

/** The names of the long-term releases, which are every second major from 4. */
const CODENAMES = ['argon', 'boron', 'carbon', 'dubnium', 'erbium', 'fermium', 'gallium', 'hydrogen', 'iron'];

/** The source of a pattern for a version as files name it: `18`, `18.17.1`, `18.x` or `hydrogen`. */
export const VERSION = `\\d+(?:\\.(?:\\d+|x))*|${CODENAMES.join('|')}`;

/** A version as a range of npm's. */
export function asRange(version: string): string {
  const index = CODENAMES.indexOf(version.toLowerCase());
  return index === -1 ? version : String(4 + 2 * index);
}

/** The version of a line that is written as `version` is, with as many numbers. */
export function raisedVersion(version: string, { major, release }: NodeLine): string {
  if (CODENAMES.includes(version.toLowerCase())) return CODENAMES[(major - 4) / 2] ?? String(major);
  const numbers = release.split('.');
  return version.replace(/\d+/g, () => numbers.shift() ?? '0');
}

/** The lowest major that a range allows, if it sets a lower end. */
export function lowestMajor(range: string): number | undefined {
  const lowest = validRange(range) ? minVersion(range) : undefined;
  return lowest && lowest.version !== '0.0.0' ? lowest.major : undefined;
}

/** An `engines` range without what lies below a line. Its other alternatives and its upper end stay. */
export function raisedRange(range: string, { major }: NodeLine): string {
  const isLow = (part: string): boolean => (lowestMajor(part) ?? 0) < major;
  const raise = (part: string): string => {
    const numbers = [String(major)];
    return part
      .replace(/>(?!=)/, '>=')
      .replace(/(?<!<=?\s*v?[\d.]*)\d[\d.]*/, (low) => low.replace(/\d+/g, () => numbers.shift() ?? '0'));
  };
  const alternatives = range.split('||').map((part) => part.trim());
  const kept = alternatives.flatMap((part) => {
    if (!isLow(part)) return [part];
    const reachesLine = lowestMajor(`${part.replace(/(\S+) - (\S+)/, '>=$1 <=$2')} >=${major}`) !== undefined;
    return reachesLine && !isLow(raise(part)) ? [raise(part)] : [];
  });
  if (kept.length > 0) return [...new Set(kept)].join(' || ');
  // All of it lies below: `18.x` becomes `20.x`, and `>=16 <19` has no upper end left.
  const moved = raise(alternatives.at(-1) ?? '');
  return isLow(moved) ? `>=${major}` : moved;
}
