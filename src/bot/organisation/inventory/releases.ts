import semver from 'semver';
import type { Migration } from '../../../../transforms/kit/migration.js';
import type { LibraryUse } from '../../../migrate/options.js';
import { isOldVersion } from '../../../packages/manifests.js';
import type { Release, Releases } from '../../../packages/npm/releases.js';
import type { Bot } from '../../visit.js';
import type { Inventory, Library } from './inventory.js';

/** Whose releases are judged, and for which SDK. */
export interface Judge {
  readonly bot: Bot;
  readonly inventory: Inventory;
  readonly migration: Migration;
}

export function publishedReleases({ bot, inventory }: Judge, library: Library): Promise<Releases> {
  if (library.ecosystem !== 'npm') return Promise.resolve('sdkshift reads only npm registries');
  const releases = inventory.releases.get(library.name) ?? bot.releasesOf(library.name, library.registry);
  inventory.releases.set(library.name, releases);
  return releases;
}

/** What a fresh install of the range would get. */
export function newestWithin(releases: readonly Release[], range: string): Release | undefined {
  const within = releases.filter(({ version }) => semver.satisfies(version, range));
  return within.findLast(({ offered }) => offered) ?? within.at(-1);
}

/** Whether a release needs the old SDK: itself, through a known framework, or through another of these libraries. */
export async function bringsOldSdk(judge: Judge, release: Release, above: readonly string[] = []): Promise<boolean> {
  const { inventory, migration } = judge;
  const olds = [migration.detects, ...(migration.carriers ?? [])];
  for (const [name, range] of Object.entries({ ...release.peers, ...release.dependencies })) {
    if (!semver.validRange(range) || above.includes(name)) continue;
    // `^0.3 || ^1` is content with the new one, while `>=1.0` on a package that has ended finds only the old.
    const isOld = (old: Migration['detects']): boolean =>
      range.split('||').every((part) => isOldVersion(semver.minVersion(part)?.version ?? '', old));
    if (olds.some((old) => old.name === name && isOld(old))) return true;

    const library = inventory.libraries
      .get(name)
      ?.find((each) => !each.private && inventory.withSdk.get(migration.id)?.has(each));
    const releases = library ? await publishedReleases(judge, library) : [];
    const beneath = typeof releases === 'string' ? undefined : newestWithin(releases, range);
    if (beneath && (await bringsOldSdk(judge, beneath, [...above, name]))) return true;
  }
  return false;
}

/** The newest release in the first major line after `current` that is off the old SDK. */
export async function releaseAfter(
  judge: Judge,
  releases: readonly Release[],
  current: string,
): Promise<LibraryUse['release']> {
  const moved: Release[] = [];
  for (const release of releases.filter(({ version, offered }) => offered && semver.gt(version, current))) {
    if (!(await bringsOldSdk(judge, release))) moved.push(release);
  }
  const [first] = moved;
  const chosen = first && newestWithin(moved, `^${first.version}`);
  if (!first || !chosen) return undefined;
  const skipsMajor = releases.some(({ version }) => {
    const isBetween = semver.gt(version, current) && semver.lt(version, first.version);
    return isBetween && !semver.satisfies(version, `^${current}`);
  });
  return {
    version: chosen.version,
    peers: { ...chosen.peers },
    requires: Object.keys(chosen.dependencies),
    skipsMajor,
  };
}
