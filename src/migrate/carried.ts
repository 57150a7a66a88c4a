import { migrations } from '../../transforms/index.js';
import type { Dependency, Migration, Package, Tree } from '../../transforms/kit/migration.js';
import { isLockOrWorkspaceFile, isOldVersion, isShipped, readPackages } from '../packages/manifests.js';

/** A dependency for whose sake the lockfile installs an old SDK. */
export interface Carried {
  readonly migration: string;
  readonly manifest: string;
  readonly name: string;
  readonly range: string;
  readonly version?: string;
  /** Only development needs it. */
  readonly dev: boolean;
}

/** Every such dependency that comes from outside the repository. A lockfile that names no SDK is not parsed. */
export function carriedIn(tree: Tree): Carried[] {
  return migrations
    .filter(({ optIn }) => !optIn)
    .flatMap((migration) => {
      const { ecosystem, detects } = migration;
      const names = (path: string): boolean =>
        isLockOrWorkspaceFile(path, ecosystem) && (tree.read(path)?.includes(detects.name) ?? false);
      return tree.paths.some(names) ? carriedFor(migration, readPackages(tree, ecosystem)) : [];
    });
}

function carriedFor({ id, detects }: Migration, packages: readonly Package[]): Carried[] {
  const own = new Set(packages.map(({ name }) => name));
  const brings = (dependency: Dependency): boolean =>
    !own.has(dependency.name) &&
    (dependency.aliasOf ?? dependency.name) !== detects.name &&
    (dependency.installs?.(detects.name) ?? []).some((version) => isOldVersion(version, detects));
  return packages.flatMap(({ manifest, dependencies }) =>
    dependencies
      // A library lists a peer twice.
      .filter(({ name }, index) => dependencies.findIndex((other) => other.name === name) === index)
      .filter(brings)
      .map(({ name, range, version }) => {
        const dev = !dependencies.some((each) => each.name === name && isShipped(each));
        return { migration: id, manifest, name, range, version, dev };
      }),
  );
}
