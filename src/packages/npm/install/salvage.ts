import { existsSync } from 'node:fs';
import { join } from 'node:path';
import validRange from 'semver/ranges/valid.js';
import type { Dependency, Package, Tree } from '../../../../transforms/kit/migration.js';
import { readPackages } from '../../manifests.js';
import { ancestors, fileIn, relativeTo } from '../../paths.js';
import type { Project } from '../projects.js';
import { type Installation, install } from './install.js';
import type { Operator } from './operator.js';
import { Refusal } from './refusal.js';
import { vetRegistries } from './settings.js';
import { foreignSources } from './vet.js';
import type { Workbench } from './workbench.js';

// What can be had of a project that does not install as it is: enough for a type check, if not to run it. npm gets
// manifests of our own, in which all but the libraries are optional, so it leaves out whatever it cannot fetch.

const PACKAGE_NAME = /^(?:@\w[\w.-]*\/)?\w[\w.-]*$/;

export interface Salvage extends Installation {
  /** The dependencies that are not there. */
  readonly missing: readonly string[];
}

/** `wanted` are the members whose dependencies matter, and `libraries` the public packages that must be there. */
export async function salvage(
  bench: Workbench,
  tree: Tree,
  project: Project,
  wanted: readonly string[],
  libraries: readonly string[],
): Promise<Salvage> {
  const members = readPackages(tree, 'npm', () => {}).filter(({ dir }) => project.members.includes(dir));
  const needed = withLinked(members, [project.dir, ...wanted]);
  const isPublic = publicTest(tree, project, bench.operator);
  const isLocal = ({ name }: Dependency): boolean => members.some((member) => member.name === name);
  const outside = (member: Package): Dependency[] =>
    needed.has(member) ? member.dependencies.filter((dependency) => !isLocal(dependency)) : [];

  const manifestOf = (member: Package): object => {
    const ranges = (required: boolean): Record<string, string> =>
      Object.fromEntries(
        // A development range is what gets installed, so it wins over a peer's.
        outside(member)
          .toReversed()
          .filter(({ name, range }) => PACKAGE_NAME.test(name) && isRegistryRange(range))
          .filter(({ name }) => (libraries.includes(name) ? required : !required && isPublic(name)))
          .map(({ name, range, version }) => [name, (!required && project.lockfiles.length > 0 && version) || range]),
      );
    const name = PACKAGE_NAME.test(member.name ?? '') ? member.name : undefined;
    return { name, dependencies: ranges(true), optionalDependencies: ranges(false) };
  };
  const manifests = new Map(members.map((member) => [member.manifest, manifestOf(member)]));
  const root = fileIn(project.dir, 'package.json');
  const workspaces = project.members.slice(1).map((dir) => relativeTo(project.dir, dir));
  manifests.set(root, { ...manifests.get(root), workspaces });

  const read = (path: string): string | undefined =>
    manifests.has(path) ? JSON.stringify(manifests.get(path)) : undefined;
  const standIn: Tree = { paths: [...manifests.keys()], read, locked: () => undefined };
  const installation = await install(bench, standIn, { ...project, lockfiles: [] }, wanted);
  const isThere = (dir: string, name: string): boolean =>
    PACKAGE_NAME.test(name) && ancestors(dir).some((at) => existsSync(join(bench.root, at, 'node_modules', name)));
  const missing = members.flatMap((member) =>
    outside(member).flatMap(({ name }) => (isThere(member.dir, name) ? [] : name)),
  );
  return { ...installation, missing: [...new Set(missing)].sort() };
}

const isRegistryRange = (range: string): boolean => validRange(range) !== null || /^[a-z]+$/.test(range);

/** These members, and those that they depend on. */
function withLinked(members: readonly Package[], dirs: readonly string[]): Set<Package> {
  const found = new Set(members.filter(({ dir }) => dirs.includes(dir)));
  for (const { dependencies } of found)
    for (const other of members) if (dependencies.some(({ name }) => name === other.name)) found.add(other);
  return found;
}

/** A name that the project expects from another registry is not asked of ours: it may be private, or anyone's there. */
function publicTest(tree: Tree, { dir, lockfiles }: Project, operator: Operator): (name: string) => boolean {
  const foreign = lockfiles.flatMap((name) => foreignSources(tree.read(fileIn(dir, name)) ?? '', operator));
  const addresses = foreign.join(' ').replace(/%2f/gi, '/');
  return (name) => {
    if (name.startsWith('@types/')) return true;
    try {
      vetRegistries(tree, dir, operator, (scope) => name.startsWith(`${scope}/`));
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
    return !addresses.includes(`/${name}/`);
  };
}
