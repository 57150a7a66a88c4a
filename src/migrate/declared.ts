import type { Dependency, Ecosystem, Tree } from '../../transforms/kit/migration.js';
import { parseLeniently, stringsAt } from '../packages/json.js';
import { readPackages } from '../packages/manifests.js';
import { type Carried, carriedIn } from './carried.js';

/** A package as plain data, for matching what one repository publishes with what another depends on. */
export interface DeclaredPackage {
  readonly ecosystem: Ecosystem;
  readonly manifest: string;
  readonly name?: string;
  readonly version?: string;
  readonly private: boolean;
  /** Where its manifest says to publish it. */
  readonly registry?: string;
  readonly dependencies: readonly DeclaredDependency[];
}

export interface DeclaredDependency extends Pick<Dependency, 'name' | 'section' | 'range'> {
  /** The version in the lockfile. */
  readonly locked?: string;
}

export interface Declared {
  readonly packages: readonly DeclaredPackage[];
  readonly carried: readonly Carried[];
}

export function declaredIn(tree: Tree): Declared {
  const packages = [...readPackages(tree, 'npm'), ...readPackages(tree, 'composer')].map((member): DeclaredPackage => {
    const { ecosystem, manifest, name, dependencies } = member;
    const json = parseLeniently(tree.read(manifest));
    return {
      ...{ ecosystem, manifest, name, private: member.private },
      version: stringsAt(json).version,
      registry: stringsAt(json, 'publishConfig').registry,
      dependencies: dependencies.map((each) => {
        return {
          name: each.name,
          section: each.section,
          range: each.range,
          locked: each.locked ? each.version : undefined,
        };
      }),
    };
  });
  return { packages, carried: carriedIn(tree) };
}
