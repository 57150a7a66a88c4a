import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import type { Dependency, Ecosystem, Migration, Package, Tree } from '../../transforms/kit/migration.js';
import { messageOf } from '../user-error.js';
import { composer } from './composer/read.js';
import { isObject, type JsonObject, withoutBom } from './json.js';
import { npm } from './npm/read.js';
import type { PackageSystem } from './package-system.js';
import { dirOf } from './paths.js';

export const packageSystems: Readonly<Record<Ecosystem, PackageSystem>> = { npm, composer };

export function isManifestOf(path: string, ecosystem: Ecosystem): boolean {
  return posix.basename(path) === packageSystems[ecosystem].manifest && !path.split('/').includes('node_modules');
}

/** A lockfile or workspace file. `readPackages` works without them, and is more exact with them. */
export function isLockOrWorkspaceFile(path: string, ecosystem: Ecosystem): boolean {
  return packageSystems[ecosystem].lockAndWorkspaceFiles.includes(posix.basename(path));
}

/** Every package in the tree. A manifest that does not parse is left out, and passed to `onUnreadable`. */
export function readPackages(
  tree: Tree,
  ecosystem: Ecosystem,
  onUnreadable: (manifest: string, reason: string) => void = () => {},
): Package[] {
  const read = packageSystems[ecosystem].readerOf(tree);
  return tree.paths
    .filter((path) => isManifestOf(path, ecosystem))
    .flatMap((manifest): Package[] => {
      const json = parseManifest(tree.read(manifest) ?? '');
      if (typeof json === 'string') {
        onUnreadable(manifest, json);
        return [];
      }
      const dir = dirOf(manifest);
      return [
        { ecosystem, manifest, dir, ...(typeof json.name === 'string' && { name: json.name }), ...read(dir, json) },
      ];
    });
}

/** The contents, or why they cannot be read. */
function parseManifest(text: string): JsonObject | string {
  try {
    const json: unknown = JSON.parse(withoutBom(text));
    return isObject(json) ? json : 'it does not hold an object';
  } catch (error) {
    const message = messageOf(error).replace(/\s+/g, ' ');
    const [, cause, offset] = /^(.*?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
    return cause ? `line ${text.slice(0, Number(offset)).split('\n').length}: ${cause}` : message;
  }
}

/** Whether this is the SDK at an old version. Undefined when it is the SDK and its version cannot be told. */
export function isOldSdk(dependency: Dependency, { detects }: Pick<Migration, 'detects'>): boolean | undefined {
  if ((dependency.aliasOf ?? dependency.name) !== detects.name) return false;
  const { version } = dependency;
  return version === undefined ? undefined : isOldVersion(version, detects);
}

/** A prerelease counts as the release it leads to: 1.0.0-alpha already has the API of 1. */
export function isOldVersion(version: string, { versions }: Migration['detects']): boolean {
  return satisfies(version.replace(/-.*/, ''), versions);
}

/** Whether those who install a package get this dependency of it too. */
export function isShipped({ section }: Pick<Dependency, 'section'>): boolean {
  return section !== 'devDependencies' && section !== 'require-dev';
}
