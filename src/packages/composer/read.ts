import satisfies from 'semver/functions/satisfies.js';
import type { Dependency, Tree } from '../../../transforms/kit/migration.js';
import { type JsonObject, objectAt, parseLeniently, stringsAt } from '../json.js';
import { lockedGraph } from '../locked-graph.js';
import type { PackageSystem } from '../package-system.js';
import { fileIn } from '../paths.js';
import { lowestVersion, toNpmRange } from './constraint.js';

export const LOCKFILE = 'composer.lock';
export const SECTIONS = ['require', 'require-dev'];

export const composer: PackageSystem = {
  manifest: 'composer.json',
  lockAndWorkspaceFiles: [LOCKFILE],
  readerOf: (tree) => (dir, json) => ({
    private: json.type === 'project',
    dependencies: dependenciesOf(tree, dir, json),
  }),
  toNpmRange,
  apply: async (...args) => (await import('./write.js')).apply(...args),
  refresh: async (...args) => (await import('./refresh.js')).refresh(...args),
};

function dependenciesOf(tree: Tree, dir: string, json: JsonObject): Dependency[] {
  let lock: JsonObject | undefined;
  const lockedEntry = (name: string): JsonObject => {
    lock ??= parseLeniently(tree.read(fileIn(dir, LOCKFILE)));
    return objectAt([lock.packages, lock['packages-dev']].flat().find((entry) => objectAt(entry).name === name));
  };
  const beneath = lockedGraph((name) => {
    const entry = lockedEntry(name);
    return { name, version: lockedVersion(entry, '*'), needs: Object.keys(stringsAt(entry, 'require')) };
  });
  return SECTIONS.flatMap((section) =>
    Object.entries(stringsAt(json, section)).map(([written, range]): Dependency => {
      // Composer ignores the case of a package's name.
      const name = written.toLowerCase();
      return {
        name,
        section,
        range,
        // A getter, so that a repository without the SDK never has its lockfile parsed.
        get version(): string | undefined {
          return lockedVersion(lockedEntry(name), range) ?? lowestVersion(range);
        },
        get locked(): boolean {
          return lockedVersion(lockedEntry(name), range) !== undefined;
        },
        installs: (other) => beneath(name, other),
      };
    }),
  );
}

/** A locked branch counts as the version that it is an alias of. A lock that the constraint has moved past counts for nothing. */
function lockedVersion(entry: JsonObject, constraint: string): string | undefined {
  if (typeof entry.version !== 'string') return undefined;
  const version = lowestVersion(stringsAt(entry, 'extra', 'branch-alias')[entry.version] ?? entry.version);
  const range = toNpmRange(constraint);
  return version !== undefined && (range === undefined || satisfies(version, range)) ? version : undefined;
}
