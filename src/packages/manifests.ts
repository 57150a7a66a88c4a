import { posix } from 'node:path';
import type {
  Dependency,
  DependencyChange,
  Ecosystem,
  Migration,
  Package,
  Tree,
} from '../../transforms/kit/migration.js';
import { messageOf, UserError } from '../user-error.js';
import { composer } from './composer/read.js';
import type { Manifest, PackageSystem } from './ecosystem.js';
import { isObject, withoutBom } from './json.js';
import { npm } from './npm/read.js';

const systems: Record<Ecosystem, PackageSystem> = { npm, composer };

export function systemOf(ecosystem: Ecosystem): PackageSystem {
  return systems[ecosystem];
}

export function isManifest(path: string, ecosystem: Ecosystem): boolean {
  return posix.basename(path) === systemOf(ecosystem).manifest && !path.split('/').includes('node_modules');
}

/** A lockfile or workspace file. `readPackages` works without them, and is more exact with them. */
export function isCompanion(path: string, ecosystem: Ecosystem): boolean {
  return systemOf(ecosystem).companions.includes(posix.basename(path));
}

function refuse(manifest: string, reason: string): never {
  throw new UserError(`${manifest} is not valid JSON (${reason}). Fix it and run again.`);
}

/** Every package in the tree. A manifest that does not parse is an error, unless `onUnreadable` takes it. */
export function readPackages(
  tree: Tree,
  ecosystem: Ecosystem,
  onUnreadable: (manifest: string, reason: string) => void = refuse,
): Package[] {
  const manifests = tree.paths
    .filter((path) => isManifest(path, ecosystem))
    .flatMap((path): Manifest[] => {
      const text = tree.read(path) ?? '';
      try {
        const json: unknown = JSON.parse(withoutBom(text));
        if (!isObject(json)) throw new Error('it does not hold an object');
        return [{ path, json }];
      } catch (error) {
        onUnreadable(path, describe(error, text));
        return [];
      }
    });
  return systemOf(ecosystem).read(tree, manifests);
}

function describe(error: unknown, text: string): string {
  const message = messageOf(error).replace(/\s+/g, ' ');
  const [, cause, offset] = /^(.*?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
  return cause ? `line ${text.slice(0, Number(offset)).split('\n').length}: ${cause}` : message;
}

/** Whether this is the SDK at an old version. Undefined when it is the SDK and its version cannot be told. */
export function isDetected(
  dependency: Dependency,
  { ecosystem, detects }: Pick<Migration, 'ecosystem' | 'detects'>,
): boolean | undefined {
  if ((dependency.aliasOf ?? dependency.name) !== detects.name) return false;
  return systemOf(ecosystem).isWithin(dependency, detects.versions);
}

/** The new text of each manifest or workspace file that changes. Every other byte of them stays. */
export async function applyDependencyChanges(
  tree: Tree,
  ecosystem: Ecosystem,
  changes: readonly DependencyChange[],
): Promise<Map<string, string>> {
  return (await systemOf(ecosystem).load()).apply(tree, changes);
}
