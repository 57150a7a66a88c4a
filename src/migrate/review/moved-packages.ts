import type { Migration, Package } from '../../../transforms/kit/migration.js';
import { isOldSdk } from '../../packages/manifests.js';
import { isInside } from '../../packages/paths.js';

/**
 * Which side of a migration a package is on; undefined when it has neither SDK. One that keeps the old SDK beside the
 * new, or has it at a version that cannot be told, is still `old`.
 */
export function sideOf(migration: Migration, member: Package): 'old' | 'new' | undefined {
  const versions = member.dependencies
    .filter(({ name }) => name === migration.detects.name)
    .map((dependency) => isOldSdk(dependency, migration));
  if (versions.some((old) => old !== false)) return 'old';
  return versions.length > 0 || hasReplacement(migration, member) ? 'new' : undefined;
}

/** Whether a package has the new SDK, with or without the old one. */
export function hasNewSdk(migration: Migration, member: Package): boolean {
  return hasReplacement(migration, member) || sideOf(migration, member) === 'new';
}

/** The packages whose folders hold a path, the closest first. */
export function packagesAbove(packages: readonly Package[], path: string): Package[] {
  return packages.filter(({ dir }) => isInside(path, dir)).sort((a, b) => b.dir.length - a.dir.length);
}

/** The closest package that has either SDK decides for a file. */
export function hasMoved(migration: Migration, packages: readonly Package[], path: string): boolean {
  return (
    packagesAbove(packages, path)
      .map((member) => sideOf(migration, member))
      .find(Boolean) === 'new'
  );
}

function hasReplacement({ replacedBy }: Migration, { dependencies }: Package): boolean {
  return dependencies.some(({ name }) => replacedBy?.includes(name));
}
