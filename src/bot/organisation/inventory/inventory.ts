import PQueue from 'p-queue';
import { migrations } from '../../../../transforms/index.js';
import type { Migration } from '../../../../transforms/kit/migration.js';
import type { Config } from '../../../config/config.js';
import { affectsEveryRepository } from '../../../github/errors.js';
import type { Repository } from '../../../github/repositories.js';
import type { DeclaredDependency, DeclaredPackage } from '../../../migrate/declared.js';
import { isShipped } from '../../../packages/manifests.js';
import type { Releases } from '../../../packages/npm/releases.js';
import type { OwnItem } from '../../own-items.js';
import type { DetectedSdks } from '../../pull-request/detect.js';
import { isIncluded } from '../policy.js';
import { type RunOptions, withRetries } from '../reconcile-all.js';
import { type Surveyed, survey } from './survey.js';

/** A package that a repository of the organisation holds, and another may depend on. */
export interface Library extends DeclaredPackage {
  readonly name: string;
  readonly repository: Repository;
  readonly detected: DetectedSdks;
}

/** What the organisation's repositories publish and depend on. */
export interface Inventory {
  readonly takenAt: number;
  /** By repository id. */
  readonly surveyed: ReadonlyMap<number, Surveyed>;
  /** By name. */
  readonly libraries: ReadonlyMap<string, readonly Library[]>;
  /** By migration id: the libraries whose default branch has that SDK, old or new, itself or through another. */
  readonly withSdk: ReadonlyMap<string, ReadonlySet<Library>>;
  /** What the registry has said since, by name. */
  readonly releases: Map<string, Promise<Releases>>;
  /** By repository id, for those that have been asked since. */
  readonly ownItems: Map<number, readonly OwnItem[]>;
}

/** One package's dependency on a library of another repository. */
export interface Link {
  readonly migration: Migration;
  readonly member: DeclaredPackage;
  readonly dependency: DeclaredDependency;
  readonly library: Library;
}

const concurrency = 4;

export async function takeInventory(
  repositories: readonly Repository[],
  config: Config,
  options: Omit<RunOptions, 'mode'>,
  patient = false,
): Promise<Inventory> {
  const takenAt = Date.now();
  // A fork has the names of another's packages.
  const wanted = repositories.filter(({ name, archived, disabled, fork }) => {
    return !archived && !disabled && !fork && isIncluded(config, name);
  });
  const workers = new PQueue({ concurrency });
  let done = 0;
  const surveyOne = async (repository: Repository): Promise<Surveyed | undefined> => {
    options.signal?.throwIfAborted();
    options.onProgress?.(done++, repository, 'Reading');
    const visit = { ...options, onProgress: undefined, repository, mode: 'scan' as const };
    return withRetries(() => survey(visit, patient), options).catch((error: unknown) => {
      if (affectsEveryRepository(error) || options.signal?.aborted) throw error;
      // Its own visit meets the same fault and reports it. Its users go by what was last known.
      const kept = options.bot.surveyed.get(repository.id);
      return kept && { ...kept, repository, isPlain: false };
    });
  };
  try {
    const found = await Promise.all(wanted.map((repository) => workers.add(() => surveyOne(repository))));
    return inventoryOf(
      found.flatMap((each) => each ?? []),
      takenAt,
    );
  } finally {
    workers.clear();
    await workers.onIdle();
  }
}

function inventoryOf(surveyed: readonly Surveyed[], takenAt: number): Inventory {
  const libraries = new Map<string, Library[]>();
  for (const { repository, detected } of surveyed) {
    for (const { name, ...member } of detected?.packages ?? []) {
      if (name && detected)
        libraries.set(name, [...(libraries.get(name) ?? []), { ...member, name, repository, detected }]);
    }
  }
  const withSdk = new Map<string, Set<Library>>();
  const byId = new Map(surveyed.map((each) => [each.repository.id, each]));
  const inventory = { takenAt, surveyed: byId, libraries, withSdk, releases: new Map(), ownItems: new Map() };
  for (const migration of migrations.filter(({ optIn }) => !optIn)) {
    const { detects, replacedBy = [], carriers = [] } = migration;
    const names = new Set([detects.name, ...replacedBy, ...carriers.map(({ name }) => name)]);
    const found = new Set<Library>();
    const hasSdk = (library: Library): boolean =>
      library.dependencies.filter(isShipped).some((dependency) => {
        const beneath = libraryFor(inventory, library, library.detected, dependency);
        return names.has(dependency.name) || (beneath !== undefined && found.has(beneath));
      });
    for (let size = -1; size < found.size; ) {
      size = found.size;
      for (const library of [...libraries.values()].flat())
        if (!found.has(library) && hasSdk(library)) found.add(library);
    }
    withSdk.set(migration.id, found);
  }
  return inventory;
}

/** The organisation's package that a dependency stands for. One of the same repository wins, as in a workspace. */
export function libraryFor(
  { libraries }: Inventory,
  { ecosystem }: Pick<DeclaredPackage, 'ecosystem'>,
  { packages }: Pick<DetectedSdks, 'packages'>,
  { name, range }: Pick<DeclaredDependency, 'name' | 'range'>,
): Library | undefined {
  const named = libraries.get(name)?.filter((library) => library.ecosystem === ecosystem) ?? [];
  const beside = named.find((library) => library.detected.packages === packages);
  if (beside || range.startsWith('npm:')) return beside;
  const byGit = named.find(({ repository }) => range.toLowerCase().includes(repository.fullName.toLowerCase()));
  // Of several with one name, the others are most likely copies kept as examples.
  const depth = ({ manifest }: Library): number => manifest.split('/').length;
  return byGit ?? named.filter((library) => !library.private).sort((a, b) => depth(a) - depth(b))[0];
}

/** The dependencies of a repository on others' libraries that have an SDK, or had one in the version that is locked. */
export function linksOf(inventory: Inventory | undefined, detected: DetectedSdks): Link[] {
  if (!inventory) return [];
  const own = new Set(detected.packages.map(({ name }) => name));
  return detected.packages.flatMap((member) =>
    member.dependencies
      .filter(({ name }) => inventory.libraries.has(name) && !own.has(name))
      .filter(({ name }, index, all) => all.findIndex((other) => other.name === name) === index)
      .flatMap((dependency) => {
        const library = libraryFor(inventory, member, detected, dependency);
        if (!library) return [];
        // An organisation may hold the SDK's own repository.
        const concerned = migrations.filter(
          ({ id, detects, replacedBy = [] }) =>
            ![detects.name, ...replacedBy].includes(library.name) &&
            (inventory.withSdk.get(id)?.has(library) || isCarried(detected, id, member, dependency)),
        );
        return concerned.map((migration) => ({ migration, member, dependency, library }));
      }),
  );
}

export function isCarried(
  { carried }: DetectedSdks,
  migration: string,
  { manifest }: DeclaredPackage,
  { name }: DeclaredDependency,
): boolean {
  return carried.some((each) => each.migration === migration && each.manifest === manifest && each.name === name);
}

/** The ids of the repositories whose libraries one builds on, however indirectly. In a circle, its own is among them. */
export function repositoriesBeneath(inventory: Inventory, id: number): Set<number> {
  const directly = (from: number): number[] => {
    const detected = inventory.surveyed.get(from)?.detected;
    return detected ? linksOf(inventory, detected).map(({ library }) => library.repository.id) : [];
  };
  const reached = new Set(directly(id));
  for (const each of reached) for (const next of directly(each)) reached.add(next);
  return reached;
}

const knownCounts = new WeakMap<Inventory, ReadonlyMap<number, number>>();

/** By repository id, how many others build on its libraries. */
export function userCounts(inventory: Inventory): ReadonlyMap<number, number> {
  const known = knownCounts.get(inventory);
  if (known) return known;
  const counts = new Map<number, number>();
  knownCounts.set(inventory, counts);
  for (const user of inventory.surveyed.keys()) {
    for (const id of repositoriesBeneath(inventory, user)) if (id !== user) counts.set(id, (counts.get(id) ?? 0) + 1);
  }
  return counts;
}

/** Those that most others build on come first. */
export function librariesFirst(inventory: Inventory, repositories: readonly Repository[]): Repository[] {
  const counts = userCounts(inventory);
  return repositories.toSorted((a, b) => (counts.get(b.id) ?? 0) - (counts.get(a.id) ?? 0));
}
