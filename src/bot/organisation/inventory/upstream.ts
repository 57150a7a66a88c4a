import semver from 'semver';
import { migrations } from '../../../../transforms/index.js';
import type { Outdated } from '../../../migrate/detect.js';
import type { LibraryUse } from '../../../migrate/options.js';
import type { Wait } from '../../outcome.js';
import type { OwnItem } from '../../own-items.js';
import type { DetectedSdks } from '../../pull-request/detect.js';
import type { Visit } from '../../visit.js';
import { linksOf, repositoriesBeneath } from './inventory.js';
import { standingOf } from './standing.js';

/** The old SDKs that reach one repository through other packages. */
export interface Upstream {
  /** The organisation's libraries among them, for the migration. */
  readonly libraries: readonly LibraryUse[];
  /** The same, as outdated dependencies. */
  readonly outdated: readonly Outdated[];
  /** By migration id. */
  readonly waits: ReadonlyMap<string, readonly Wait[]>;
  /** The migrations that get no pull request yet, so that one can hold both the raise and the edits. */
  readonly held: ReadonlySet<string>;
}

export async function upstreamOf(
  { bot, repository, inventory }: Visit,
  detected: DetectedSdks,
  own: readonly OwnItem[],
  ignored: (path: string) => boolean,
): Promise<Upstream> {
  const libraries = raisedByOpenPulls(detected, own).filter(({ manifest }) => !ignored(manifest));
  const waits = new Map<string, Wait[]>();
  const held = new Set<string>();
  const wait = (migration: string, added: Wait): void => {
    const others = waits.get(migration) ?? [];
    if (!others.some(({ name }) => name === added.name)) waits.set(migration, [...others, added]);
  };

  const links = linksOf(inventory, detected).filter(({ member }) => !ignored(member.manifest));
  for (const { migration, ...link } of links) {
    const standing = inventory && (await standingOf({ bot, inventory, migration }, detected, link));
    const use = { migration: migration.id, manifest: link.member.manifest, name: link.library.name };
    const raised = libraries.findIndex((each) => isSame(each, use));
    if (standing && 'release' in standing)
      libraries.splice(raised < 0 ? libraries.length : raised, 1, { ...use, ...standing });
    else if (standing && raised < 0) {
      wait(migration.id, { name: use.name, repository: link.library.repository.fullName, ...standing });
      if (standing.until === 'raised') continue;
      libraries.push(use);
      // Repositories that use each other's libraries would wait for ever. Nothing raises a package of Composer.
      const isCircle = repositoriesBeneath(inventory, link.library.repository.id).has(repository.id);
      if (!isCircle && migration.ecosystem === 'npm') held.add(migration.id);
    }
  }

  const known = [
    ...libraries,
    ...links.map(({ migration, member, library }) => ({
      migration: migration.id,
      manifest: member.manifest,
      name: library.name,
    })),
  ];
  // A framework that has a release on the new SDK is work to do, and nothing to wait for.
  const hasRelease = (name: string): boolean =>
    migrations.some(({ carriers }) => carriers?.some((each) => each.name === name && each.release));
  const frameworks = detected.outdated.filter(({ carrier }) => carrier && !carrier.release);
  for (const { migration = '', manifest, name } of [
    ...frameworks,
    ...detected.carried.filter(({ dev, name }) => !dev && !hasRelease(name)),
  ]) {
    const each = { migration, manifest, name };
    if (!ignored(manifest) && !known.some((other) => isSame(other, each))) wait(migration, { name, until: 'raised' });
  }
  const sorted = libraries.toSorted((a, b) => `${a.manifest} ${a.name}`.localeCompare(`${b.manifest} ${b.name}`, 'en'));
  return { libraries: sorted, outdated: sorted.flatMap((use) => asOutdated(detected, use)), waits, held };
}

const isSame = (a: LibraryUse, b: LibraryUse): boolean =>
  a.migration === b.migration && a.manifest === b.manifest && a.name === b.name;

/** `run --repo` takes no inventory, and a registry may be down. Neither may undo a raise that is under way. */
function raisedByOpenPulls(detected: DetectedSdks, own: readonly OwnItem[]): LibraryUse[] {
  const stored = own.flatMap(({ state, marker }) => (state === 'open' && marker.libraries) || []);
  return stored.filter((use, index) => {
    const [{ version, range = '' } = {}] = asOutdated(detected, use);
    const current = semver.valid(version) ?? (range && semver.validRange(range) && semver.minVersion(range));
    const isFirst = stored.findIndex((other) => isSame(other, use)) === index;
    return isFirst && use.release && current && semver.lt(current, use.release.version);
  });
}

function asOutdated({ packages }: DetectedSdks, { migration, manifest, name, release }: LibraryUse): Outdated[] {
  const dependency = packages
    .find((member) => member.manifest === manifest)
    ?.dependencies.find((each) => each.name === name);
  const target = migrations.find(({ id }) => id === migration)?.target;
  if (!dependency || !target) return [];
  const { range, locked: version } = dependency;
  const carrier = { release: release?.version };
  return [{ migration, optIn: false, manifest, name, range, version, target, certain: true, carrier }];
}
