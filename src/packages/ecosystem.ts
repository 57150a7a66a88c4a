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
  /** One result for each lockfile whose manifests differ between the trees. It writes only to scratch folders. */
  refresh(before: Tree, after: Tree, onProgress?: (text: string) => void): Promise<LockfileResult[]>;
}

export type LockfileResult = {
  readonly lockfile: string;
  /** The changed manifest that a follow-up is put on. */
  readonly manifest: string;
  /** What a person runs in the lockfile's folder to do the same. */
  readonly command: string;
} & (
  | { readonly status: 'passed'; readonly text: string }
  /** `failed`: the manager rejects the new dependencies. `skipped`: we could not, or would not, ask it. */
  | { readonly status: 'failed' | 'skipped'; readonly reason: string }
);

export interface Manifest {
  readonly path: string;
  readonly json: Readonly<Record<string, unknown>>;
}
