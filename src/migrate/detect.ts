import { migrations } from '../../transforms/index.js';
import type { Ecosystem, Migration, Package, ServerProtocols, Tree } from '../../transforms/kit/migration.js';
import { pythonSdks } from '../../transforms/python-sdks.js';
import { isManifestOf, isOldSdk, readPackages } from '../packages/manifests.js';
import { messageOf, UserError } from '../user-error.js';
import { isInstalled, isVendored } from './tree/vendored.js';

export interface Detection {
  readonly outdated: readonly Outdated[];
  /** Manifests that do not parse and may hold an SDK. */
  readonly unreadable: readonly Unreadable[];
}

export interface Outdated {
  /** Absent for a Python SDK, which we can only name. */
  readonly migration?: string;
  readonly optIn: boolean;
  readonly manifest: string;
  readonly name: string;
  readonly range: string;
  readonly version?: string;
  readonly target: string;
  /** False when the range does not tell the version, and no lockfile was at hand to. */
  readonly certain: boolean;
  /** Set where `name` is not the SDK, but a package that brings it along. `release` is one on the new SDK, if any is. */
  readonly carrier?: { readonly release?: string };
}

export interface Unreadable {
  readonly manifest: string;
  readonly reason: string;
}

export interface DetectOptions {
  ignored?(path: string): boolean;
  readonly migrations?: readonly Migration[];
}

const ECOSYSTEMS: readonly Ecosystem[] = ['npm', 'composer'];
const PYTHON_MANIFEST =
  /(?:^|\/)(?:pyproject\.toml|Pipfile|setup\.(?:py|cfg)|[\w.-]*requirements[\w.-]*\.(?:txt|in)|requirements\/[\w.-]+\.txt)$/;
const PYTHON_SDK = new RegExp(`\\b(?:${[...pythonSdks.keys()].join('|').replaceAll('-', '[-_.]')})\\b`, 'i');

/** Whether detection wants the text of this file. Lockfiles are not among them. */
export function isManifest(path: string): boolean {
  if (isInstalled(path) || isVendored(path)) return false;
  return (
    ECOSYSTEMS.some((ecosystem) => isManifestOf(path, ecosystem)) ||
    PYTHON_MANIFEST.test(path) ||
    /(?:^|\/)pnpm-workspace\.yaml$/.test(path)
  );
}

/** What is outdated, for opt-in migrations and Python too. It needs only the files for which `isManifest` holds. */
export async function detect(tree: Tree, options: DetectOptions = {}): Promise<Detection> {
  const { ignored = () => false, migrations: known = migrations } = options;
  const outdated: Outdated[] = [];
  const unreadable: Unreadable[] = [];
  for (const ecosystem of ECOSYSTEMS) {
    const ofEcosystem = known.filter((migration) => migration.ecosystem === ecosystem);
    const packages = packagesOf(tree, ecosystem, ofEcosystem, (found) => unreadable.push(found));
    outdated.push(...ofEcosystem.flatMap((migration) => outdatedIn(packages, migration)));
  }
  for (const manifest of tree.paths.filter((path) => PYTHON_MANIFEST.test(path) && isManifest(path))) {
    if (!PYTHON_SDK.test(tree.read(manifest) ?? '')) continue;
    const { outdatedPython } = await import('./python.js');
    try {
      outdated.push(...outdatedPython(tree, manifest));
    } catch (error) {
      unreadable.push({ manifest, reason: messageOf(error).split('\n')[0] ?? '' });
    }
  }
  return withoutIgnored({ outdated, unreadable }, ignored);
}

export function withoutIgnored({ outdated, unreadable }: Detection, ignored: (path: string) => boolean): Detection {
  const isWanted = ({ manifest }: { manifest: string }): boolean => !ignored(manifest);
  return { outdated: outdated.filter(isWanted), unreadable: unreadable.filter(isWanted) };
}

/** Which protocol revisions each server speaks, as far as the migrations can tell. It may read any source file. */
export async function detectProtocols(tree: Tree, options: DetectOptions = {}): Promise<ServerProtocols[]> {
  const { ignored = () => false, migrations: known = migrations } = options;
  const answers = known.map((migration) => migration.protocols?.(tree, readPackages(tree, migration.ecosystem)) ?? []);
  return (await Promise.all(answers)).flat().filter(({ manifest }) => !ignored(manifest));
}

/** Repositories keep broken manifests as templates and test data. One matters at the root, or when it names an SDK. */
export function packagesOf(
  tree: Tree,
  ecosystem: Ecosystem,
  wanted: readonly Migration[],
  onUnreadable: (found: Unreadable) => void,
): Package[] {
  return readPackages(tree, ecosystem, (manifest, reason) => {
    const text = tree.read(manifest) ?? '';
    if (manifest.includes('/') && !wanted.some(({ detects }) => text.includes(`"${detects.name}"`))) return;
    onUnreadable({ manifest, reason: tree.locked(manifest) === 'not UTF-8' ? 'it is not UTF-8' : reason });
  });
}

export function outdatedIn(packages: readonly Package[], migration: Migration): Outdated[] {
  const { id, optIn = false, target, carriers = [] } = migration;
  return packages.flatMap(({ manifest, dependencies }) => {
    const found = (detects: Migration['detects']): Outdated[] => {
      // A library lists the SDK twice, as a peer and for development.
      const dependency = dependencies.find((candidate) => isOldSdk(candidate, { detects }) !== false);
      if (!dependency) return [];
      const { name, range, version } = dependency;
      const certain = isOldSdk(dependency, { detects }) === true;
      return [{ migration: id, optIn, manifest, name, range, version, target, certain }];
    };
    const carried = carriers.flatMap((carrier) =>
      found(carrier).map((entry) => ({ ...entry, carrier: { release: carrier.release } })),
    );
    return [...found(migration.detects), ...carried].slice(0, 1);
  });
}

/** The packages that a migration works on. A manifest that matters and does not parse stops it. */
export function packagesFor(migration: Migration, tree: Tree, ignored: (path: string) => boolean): Package[] {
  return packagesOf(tree, migration.ecosystem, [migration], (unreadable) => {
    if (!ignored(unreadable.manifest)) throw unreadableError(unreadable);
  });
}

export function unreadableError({ manifest, reason }: Unreadable): UserError {
  const otherwise = manifest.includes('/') ? ', or list it under ignorePaths in .github/sdkshift.yml' : '';
  return new UserError(`${manifest} does not parse (${reason}). Mend it${otherwise}, and run again.`);
}
