import satisfies from 'semver/functions/satisfies.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import type { Dependency, Tree } from '../../../transforms/kit/migration.js';
import { stringsAt } from '../json.js';
import type { PackageSystem } from '../package-system.js';
import { ancestors, fileIn, relativeTo } from '../paths.js';
import { catalogFinder } from './catalogs.js';
import { type Locked, type Lockfile, lockfileNames, parseLockfile } from './lockfiles.js';

export const sections: readonly string[] = [
  'dependencies',
  'devDependencies',
  'peerDependencies',
  'optionalDependencies',
];

export const npm: PackageSystem = {
  manifest: 'package.json',
  lockAndWorkspaceFiles: [...lockfileNames, 'bun.lockb', 'pnpm-workspace.yaml', '.yarnrc.yml'],
  readerOf,
  toNpmRange: (range) => validRange(range) ?? undefined,
  apply: async (...args) => (await import('./write.js')).apply(...args),
  refresh: async (...args) => (await import('./install/refresh.js')).refresh(...args),
};

function readerOf(tree: Tree): ReturnType<PackageSystem['readerOf']> {
  const findCatalog = catalogFinder(tree);
  const lockfilesIn = lockfileCache(tree);

  function lookUp(dir: string, name: string, ranges: readonly string[]): Locked | undefined {
    const root = ancestors(dir).find((at) => lockfilesIn(at).length > 0);
    if (root === undefined) return undefined;
    return lockfilesIn(root)
      .flatMap((lockfile) => ranges.map((range) => lockfile.find(relativeTo(root, dir), name, range)))
      .find(Boolean);
  }

  return (dir, json) => ({
    private: json.private === true,
    dependencies: sections.flatMap((section) =>
      Object.entries(stringsAt(json, section)).map(([name, written]) => {
        const range = findCatalog(dir, written)?.ranges[name] ?? written;
        return dependency(name, section, range, () => lookUp(dir, name, [range, written]));
      }),
    ),
  });
}

export function lockfileCache(tree: Tree): (dir: string) => Lockfile[] {
  const cache = new Map<string, Lockfile[]>();
  return (dir) => {
    const lockfiles =
      cache.get(dir) ??
      lockfileNames.flatMap((name) => {
        const text = tree.read(fileIn(dir, name));
        return (text === undefined ? undefined : parseLockfile(name, text)) ?? [];
      });
    cache.set(dir, lockfiles);
    return lockfiles;
  };
}

function dependency(name: string, section: string, range: string, lookUp: () => Locked | undefined): Dependency {
  const [, aliasOf, aliasRange = '*'] = /^npm:(@?[^@\d^~<>=*][^@]*)(?:@(.*))?$/.exec(range) ?? [];
  let known: (Partial<Locked> & { locked: boolean }) | undefined;

  function installed(): NonNullable<typeof known> {
    if (known) return known;
    const [entry, versions] = [lookUp(), validRange(aliasOf ? aliasRange : range.replace(/^npm:/, ''))];
    // A lockfile that the manifest has moved past says nothing about what would be installed.
    const stale = versions && entry?.version && !satisfies(entry.version, versions, { includePrerelease: true });
    const current = stale ? undefined : entry;
    const version = current?.version ?? (versions && versions !== '*' ? minVersion(versions)?.version : undefined);
    known = { ...current, version, locked: current?.version !== undefined };
    return known;
  }

  // Getters, so that a repository without the SDK never has its lockfile parsed.
  return {
    name,
    section,
    range,
    ...(aliasOf && { aliasOf }),
    get version(): string | undefined {
      return installed().version;
    },
    get locked(): boolean {
      return installed().locked;
    },
    installs: (other) => installed().installs?.(other) ?? [],
    get peers(): Locked['peers'] | undefined {
      return installed().peers;
    },
    get requires(): Locked['requires'] | undefined {
      return installed().requires;
    },
  };
}
