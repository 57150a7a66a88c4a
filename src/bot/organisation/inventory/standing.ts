import semver from 'semver';
import { readFileAt } from '../../../github/files.js';
import type { DeclaredDependency } from '../../../migrate/declared.js';
import type { LibraryUse } from '../../../migrate/options.js';
import { parseLeniently } from '../../../packages/json.js';
import { isShipped, packageSystems } from '../../../packages/manifests.js';
import type { Wait } from '../../outcome.js';
import { listOwnItems } from '../../own-items.js';
import type { DetectedSdks } from '../../pull-request/detect.js';
import type { Marker } from '../../pull-request/marker.js';
import { isCarried, type Library, type Link, libraryFor } from './inventory.js';
import { bringsOldSdk, type Judge, newestWithin, publishedReleases, releaseAfter } from './releases.js';

/** What stands between a dependency on a library and the new SDK: nothing but a raise, or something to wait for. */
export type Standing = { readonly release: NonNullable<LibraryUse['release']> } | Pick<Wait, 'until' | 'detail'>;

/** Undefined when the version in use does not bring the old SDK. `above` are the libraries that led here. */
export async function standingOf(
  judge: Judge,
  detected: DetectedSdks,
  { member, dependency, library }: Omit<Link, 'migration'>,
  above: readonly Library[] = [],
): Promise<Standing | undefined> {
  const { migration } = judge;
  const isLockedIn = isCarried(detected, migration.id, member, dependency);
  // Yarn's lockfiles do not tie a peer to the package that wants it.
  const mayShareSdk =
    library.dependencies.some(({ section }) => section === 'peerDependencies') &&
    detected.outdated.some((each) => each.migration === migration.id && each.manifest === member.manifest);
  if (dependency.locked && !isLockedIn && !mayShareSdk) return undefined;
  if (await isStillOld(judge, library, above)) return { until: 'migrated' };

  const range = packageSystems[library.ecosystem].toNpmRange(dependency.range);
  if (!range) return isLockedIn ? { until: 'raised', detail: 'it does not come from a registry' } : undefined;
  const releases = await publishedReleases(judge, library);
  const inUse = typeof releases === 'string' ? undefined : newestWithin(releases, dependency.locked ?? range);
  if (typeof releases === 'string' || !inUse) {
    const detail = typeof releases === 'string' ? releases : 'the registry does not have the version in use';
    const isOld = isLockedIn || !(await allowsMigratedVersion(judge, library, dependency.locked ?? range));
    return isOld ? { until: library.ecosystem === 'npm' ? 'released' : 'raised', detail } : undefined;
  }
  if (!(await bringsOldSdk(judge, inUse))) {
    return isLockedIn
      ? { until: 'raised', detail: 'the lockfile holds the old SDK for something beneath it' }
      : undefined;
  }
  const release = await releaseAfter(judge, releases, inUse.version);
  if (!release) return { until: 'released' };
  const provides = (await firstMerged(judge, library))?.provides?.[library.name];
  return { release: { ...release, ...(provides && { provides }) } };
}

/** Whether a release made from the library's default branch would bring the old SDK. */
async function isStillOld(judge: Judge, library: Library, above: readonly Library[]): Promise<boolean> {
  if (above.includes(library)) return false;
  const { inventory, migration } = judge;
  const { detected } = library;
  const isOutdated = ({ name }: DeclaredDependency): boolean =>
    detected.outdated.some(
      (each) => each.migration === migration.id && each.manifest === library.manifest && each.name === name,
    );
  const shipped = library.dependencies.filter(isShipped);
  if (shipped.some(isOutdated)) return true;
  for (const dependency of shipped) {
    const beneath = libraryFor(inventory, library, detected, dependency);
    if (!beneath || !inventory.withSdk.get(migration.id)?.has(beneath)) continue;
    const path = [...above, library];
    if (beneath.detected === detected) {
      if (await isStillOld(judge, beneath, path)) return true;
      continue;
    }
    const standing = await standingOf(judge, detected, { member: library, dependency, library: beneath }, path);
    if (standing && ('release' in standing || standing.until !== 'raised')) return true;
  }
  return false;
}

/** For want of a registry: the range allows the default branch's version, and that is not the one that we migrated. */
async function allowsMigratedVersion(judge: Judge, library: Library, range: string): Promise<boolean> {
  const { repository, manifest, version } = library;
  // Composer takes versions from tags. Its lockfile has to tell.
  if (!version) return true;
  if (!semver.satisfies(version, range)) return false;
  const base = (await firstMerged(judge, library))?.base;
  return !base || parseLeniently(await readFileAt(repository, base, manifest)).version !== version;
}

/** The marker of the pull request that migrated the library, if one of ours did. */
async function firstMerged({ inventory, migration }: Judge, { repository }: Library): Promise<Marker | undefined> {
  const items = inventory.ownItems.get(repository.id) ?? (await listOwnItems(repository));
  inventory.ownItems.set(repository.id, items);
  return items.findLast(({ state, marker }) => state === 'merged' && marker.migration === migration.id)?.marker;
}
