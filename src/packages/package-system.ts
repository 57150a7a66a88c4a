import type { DependencyChange, Package, Tree } from '../../transforms/kit/migration.js';
import type { JsonObject } from './json.js';

/** One family of manifests. Detection loads this much, so `apply` and `refresh` import what they need. */
export interface PackageSystem {
  /** The file name of a manifest. */
  readonly manifest: string;
  /** The other file names that a reader looks at: lockfiles and workspace settings. */
  readonly lockAndWorkspaceFiles: readonly string[];
  /** Reads the part of a package that depends on the ecosystem, given the manifest's folder and contents. */
  readerOf(tree: Tree): (dir: string, json: JsonObject) => Pick<Package, 'private' | 'dependencies'>;
  /** One of its ranges as npm would write it. Undefined when it names no versions. */
  toNpmRange(range: string): string | undefined;
  /** The new text of each manifest or workspace file that the changes touch. Every other byte of them stays. */
  apply(tree: Tree, changes: readonly StyledChange[]): Promise<Map<string, string>>;
  /** One result for each lockfile whose manifests differ between the trees. It writes only to scratch folders. */
  refresh(input: RefreshInput): Promise<LockfileResult[]>;
}

export interface RefreshInput extends Readonly<Record<'before' | 'after', Tree>> {
  /** Ranges to lock indirect dependencies within, where the result would newly leave them. */
  readonly preferred?: Readonly<Record<string, string>>;
  onProgress(text: string): void;
}

/** A change whose `range` may be narrower than the migration asked for, to match the manifest's style. */
export interface StyledChange extends DependencyChange {
  /** What the migration asked for, as a range of npm's. */
  readonly needed?: string;
  /** The version that a pin gets. */
  readonly release?: string;
}

export type LockfileUpdate =
  | { readonly status: 'passed'; readonly text: string }
  /** `failed`: the manager rejects the new dependencies. `skipped`: we could not, or would not, ask it. */
  | { readonly status: 'failed' | 'skipped'; readonly reason: string };

export type LockfileResult = LockfileUpdate & {
  readonly lockfile: string;
  /** The changed manifest that a follow-up is put on. */
  readonly manifest: string;
  /** What a person runs in the lockfile's folder to do the same. */
  readonly command: string;
};
