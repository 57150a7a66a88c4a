import { groupBy } from '../group-by.js';
import type { VersionChange } from './report.js';

export interface MergedVersionChange extends Omit<VersionChange, 'manifest'> {
  readonly manifests: readonly string[];
}

/** One entry for a change that several manifests share: removals first, then raises, then additions. */
export function mergeVersionChanges(changes: readonly VersionChange[]): MergedVersionChange[] {
  const rank = ({ from, to }: VersionChange): number => Number(to !== undefined) + Number(from === undefined);
  const sorted = changes.toSorted((a, b) => rank(a) - rank(b));
  return groupBy(sorted, ({ name, from, to }) => JSON.stringify([name, from, to])).map((same) => ({
    name: same[0].name,
    from: same[0].from,
    to: same[0].to,
    manifests: [...new Set(same.map(({ manifest }) => manifest))],
  }));
}
