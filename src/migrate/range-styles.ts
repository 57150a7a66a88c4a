import semver from 'semver';
import type { Dependency, DependencyChange, Migration, Package } from '../../transforms/kit/migration.js';
import { packageSystems } from '../packages/manifests.js';
import type { StyledChange } from '../packages/package-system.js';
import { isInside } from '../packages/paths.js';
import { inStyleOf } from '../packages/range-style.js';

const PEERS = 'peerDependencies';

/** A migration asks for caret ranges. An owner who pins, or allows only patches, gets the same from it. */
export function inOwnersStyle(
  migration: Migration,
  packages: readonly Package[],
  changes: readonly DependencyChange[],
): StyledChange[] {
  const { toNpmRange } = packageSystems[migration.ecosystem];
  return changes.map((change) => {
    const { manifest, section, name, range } = change;
    const needed = range && /dependencies|require/i.test(section) && toNpmRange(range);
    if (!range || !needed) return change;

    const staying = (packages.find((member) => member.manifest === manifest)?.dependencies ?? []).filter(
      (other) => !changes.some((each) => each.manifest === manifest && each.name === other.name),
    );
    // A peer range that no version of ours meets is the lockfile check's to report.
    const peerRanges = staying
      .flatMap(({ peers }) => peers?.[name] ?? [])
      .filter((peer) => semver.validRange(peer) && semver.intersects(peer, needed));
    const release = [migration.releases?.[name], semver.minVersion(needed)?.version].find(
      (version) => version && [needed, ...peerRanges].every((each) => semver.satisfies(version, each)),
    );
    const model = modelFor(change, packages, migration.detects.name);
    if (!release) return change;
    return { ...change, release, needed, range: model ? inStyleOf(model.range, range, release, toNpmRange) : range };
  });
}

/** The entry itself, or for a new one the SDK's, here or in a package above. A peer's range is a model to peers. */
function modelFor(change: DependencyChange, packages: readonly Package[], sdk: string): Dependency | undefined {
  const { manifest, section, name } = change;
  const above = packages.filter(({ dir }) => isInside(manifest, dir)).sort((a, b) => b.dir.length - a.dir.length);
  const own = above[0]?.dependencies.find((each) => each.name === name && each.section === section);
  const sdks = above
    .map(({ dependencies }) => dependencies.filter((each) => each.name === sdk))
    .find((found) => found[0]);
  const inSection = (wanted: string): Dependency | undefined => sdks?.find((each) => each.section === wanted);
  // A library that pins the SDK only to develop against it does not pin what it ships.
  return own ?? inSection(section) ?? inSection(PEERS) ?? (section === PEERS ? undefined : sdks?.[0]);
}
