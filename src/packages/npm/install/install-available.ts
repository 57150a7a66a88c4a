import { existsSync } from 'node:fs';
import { join } from 'node:path';
import validRange from 'semver/ranges/valid.js';
import type { Dependency, Package, Tree } from '../../../../transforms/kit/migration.js';
import { readPackages } from '../../manifests.js';
import { ancestors, fileIn, relativeTo } from '../../paths.js';
import type { Project } from '../projects.js';
import { type Installation, type InstallScope, install } from './install.js';
import type { OperatorSettings } from './operator-settings.js';
import { isForeign, registriesNamedIn } from './repository-settings.js';
import { foreignSources } from './safety.js';
import type { ScratchCopy } from './scratch-copy.js';

// What can be had of a project that does not install as it is: npm gets manifests of our own, in which all but the
// libraries are optional, so it leaves out whatever it cannot fetch.

const PACKAGE_NAME = /^(?:@\w[\w.-]*\/)?\w[\w.-]*$/;

/** `libraries` are the public packages that must be there. */
export async function installAvailable(
  copy: ScratchCopy,
  tree: Tree,
  { project, members: wanted, libraries }: InstallScope & { readonly libraries: readonly string[] },
): Promise<Installation> {
  const members = readPackages(tree, 'npm').filter(({ dir }) => project.members.includes(dir));
  const needed = withLinked(members, [project.dir, ...wanted.map(({ dir }) => dir)]);
  const isPublic = publicNameTest(tree, project, copy.operator);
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
  const installation = await install(copy, standIn, { project: { ...project, lockfiles: [] }, members: wanted });
  const isThere = (dir: string, name: string): boolean =>
    PACKAGE_NAME.test(name) && ancestors(dir).some((at) => existsSync(join(copy.root, at, 'node_modules', name)));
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
function publicNameTest(
  tree: Tree,
  { dir, lockfiles }: Project,
  operator: OperatorSettings,
): (name: string) => boolean {
  const foreign = lockfiles.flatMap((name) => foreignSources(tree.read(fileIn(dir, name)) ?? '', operator));
  const addresses = foreign.join(' ').replace(/%2f/gi, '/');
  const registries = registriesNamedIn(tree, dir);
  return (name) => {
    const isOfScope = (scope: string): boolean => name.startsWith(`${scope}/`);
    if (isOfScope('@types')) return true;
    return !registries.some((named) => isForeign(named, operator, isOfScope)) && !addresses.includes(`/${name}/`);
  };
}
