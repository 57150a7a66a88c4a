import type { Dependency, DependencyChange, Package, Tree } from '../../transforms/kit/migration.js';

/** One family of manifests. Detection loads this much, so anything heavy sits behind `load`. */
export interface PackageSystem {
  /** The file name of a manifest. */
  readonly manifest: string;
  /** The other file names that `read` looks at: lockfiles and workspace settings. */
  readonly companions: readonly string[];
  read(tree: Tree, manifests: readonly Manifest[]): Package[];
  /** Undefined when the dependency's version cannot be told. `versions` is an npm range. */
  isWithin(dependency: Dependency, versions: string): boolean | undefined;
  load(): Promise<PackageWriter>;
}

export interface PackageWriter {
  /** The new text of each file that the changes touch. */
  apply(tree: Tree, changes: readonly DependencyChange[]): Map<string, string>;
}

export interface Manifest {
  readonly path: string;
  readonly json: Readonly<Record<string, unknown>>;
}
