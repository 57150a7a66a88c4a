import type { Package, Tree } from '../../../../../transforms/kit/migration.js';
import { readJsonOrYaml, stringsAt } from '../../../../packages/json.js';
import { readPackages } from '../../../../packages/manifests.js';
import type { Project } from '../../../../packages/npm/projects.js';
import { ancestors, fileIn } from '../../../../packages/paths.js';

/** A project's packages and their scripts. */
export interface Workspace {
  readonly tree: Tree;
  readonly dir: string;
  /** Each after those that it depends on. */
  readonly packages: readonly Package[];
  /** The folder of the manifest that a package manager would find from `dir`. */
  packageAt(dir: string): string | undefined;
  scriptsOf(dir: string): ReadonlyMap<string, string>;
}

export function workspaceOf(tree: Tree, { dir, members }: Project): Workspace {
  const all = readPackages(tree, 'npm');
  const dirs = new Set(all.map((entry) => entry.dir));
  const own = all.filter((entry) => members.includes(entry.dir));
  return {
    tree,
    dir,
    packages: withDependencies(own, own),
    packageAt: (from) => ancestors(from).find((above) => dirs.has(above)),
    scriptsOf: (at) => new Map(Object.entries(stringsAt(readJsonOrYaml(tree, fileIn(at, 'package.json')), 'scripts'))),
  };
}

/** `wanted` and those of `all` that they depend on, dependencies first. */
export function withDependencies(wanted: readonly Package[], all: readonly Package[]): Package[] {
  const byName = new Map(all.map((entry) => [entry.name, entry]));
  const seen = new Set<string>();
  const visit = (entry: Package | undefined): Package[] => {
    if (!entry || seen.has(entry.dir)) return [];
    seen.add(entry.dir);
    return [...entry.dependencies.flatMap(({ name }) => visit(byName.get(name))), entry];
  };
  return wanted.flatMap(visit);
}
