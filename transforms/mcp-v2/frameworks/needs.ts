import satisfies from 'semver/functions/satisfies.js';
import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { lazily } from '../../kit/lazily.js';
import type { Dependency } from '../../kit/migration.js';
import { EXT_APPS, TARGETS, V1 } from '../../mcp/targets.js';
import { FRAMEWORKS, type Framework, isNamed } from './table.js';

// What a dependency needs of the SDK, by the table or else by the lockfile.

export const rowOf = lazily(({ name }: Dependency): Framework | undefined =>
  FRAMEWORKS.find((row) => isNamed(row, name)),
);

export const isWithin = ({ version }: Dependency, range: string | undefined): boolean =>
  version !== undefined && range !== undefined && satisfies(version.replace(/-.*/, ''), range);

const lockedNeeds = ({ peers = {}, requires = [] }: Dependency): string[] => [...Object.keys(peers), ...requires];

/** The major of the SDK whose objects a dependency works with. Undefined where nothing says. */
export const majorOf = lazily((dependency: Dependency): 1 | 2 | undefined => {
  const [row, needs] = [rowOf(dependency), lockedNeeds(dependency)];
  const [old, moved] = [needs.includes(V1), needs.some((name) => name in TARGETS)];
  if (row?.v2) return isWithin(dependency, row.v1) ? 1 : 2;
  if (row && (dependency.version === undefined || isWithin(dependency, row.v1))) return moved && !old ? 2 : 1;
  // It has a rule of its own.
  if (moved || dependency.name === EXT_APPS) return 2;
  return old ? 1 : undefined;
});

/** Whether a dependency on v1 expects the repository to install it. */
export function peersOnV1(dependency: Dependency): boolean {
  const row = rowOf(dependency);
  if (row?.optional) return false;
  return dependency.peers?.[V1] !== undefined || row?.peer === '*' || isWithin(dependency, row?.peer);
}

/** Whether a dependency cannot be installed beside the v2 packages that the migration declares. */
export function pinsOtherV2(dependency: Dependency): boolean {
  const clashes = ([name, range]: [string, string]): boolean => {
    const target = TARGETS[name];
    return target !== undefined && validRange(range) !== null && !intersects(range, target);
  };
  return isWithin(dependency, rowOf(dependency)?.pins) || Object.entries(dependency.peers ?? {}).some(clashes);
}
