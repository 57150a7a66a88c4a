import { declarerOf, declares, importersByPackage, ownerOf } from '../kit/js/project/packages.js';
import type { Project } from '../kit/js/project/project.js';
import { type DependencyChange, isTestFile, type Package } from '../kit/migration.js';
import { CAME_WITH_V1, PEERS, TARGETS, V1 } from '../mcp/targets.js';

const DEV = 'devDependencies';

/**
 * Declares what the migrated files import, and removes v1 from each package that no longer needs it.
 * `stillOnV1` are the files, manifests among them, that do.
 */
export function dependencyChanges(
  project: Project,
  changed: ReadonlyMap<string, string>,
  stillOnV1: readonly string[],
): DependencyChange[] {
  const changes = new Map(project.dependencyChanges.map((change) => [keyOf(change), change]));
  const providerOf = (path: string): Package | undefined => declarerOf(project, path, V1);
  const isDeclared = (member: Package, name: string): boolean =>
    declares(member, name) ||
    project.dependencyChanges.some((change) => change.manifest === member.manifest && change.name === name);
  const declare = (member: Package, name: string, paths: readonly string[]): void => {
    const range = TARGETS[name] ?? CAME_WITH_V1[name];
    for (const section of isDeclared(member, name) ? [] : sectionsFor(member, name, paths)) {
      const change = { manifest: member.manifest, section, name, range };
      changes.set(keyOf(change), change);
    }
  };

  const importers = importersByPackage(project, changed);
  const keepsV1 = new Set(stillOnV1.map(providerOf));
  const migrating = new Set([...changed.keys()].map(providerOf));
  for (const member of project.packages) {
    // A member may lean on a copy that a package above it declares, so both get what the file needs.
    const uses = (name: string): string[] =>
      (importers.get(name) ?? []).filter((path) => ownerOf(project, path) === member || providerOf(path) === member);
    for (const name of Object.keys(TARGETS)) {
      const paths = withDependents(name).flatMap(uses);
      if (paths.some((path) => changed.has(path))) declare(member, name, paths);
    }
    for (const name of Object.keys(CAME_WITH_V1)) {
      const paths = withDependents(name).flatMap(uses);
      const undeclared = paths.filter((path) => {
        const provider = providerOf(path);
        const affected =
          changed.has(path) || (provider !== undefined && (migrating.has(provider) || !keepsV1.has(provider)));
        return affected && !project.dependencyOf(path, name) && !project.tree.locked(path);
      });
      if (undeclared.length > 0) declare(member, name, undeclared);
    }
    for (const { name, section } of member.dependencies) {
      const change = { manifest: member.manifest, section, name };
      if (name === V1 && !keepsV1.has(member)) changes.set(keyOf(change), change);
    }
  }
  return [...changes.values()];
}

/** A package, and the v2 packages that peer on it: importing any of them needs it installed. */
const withDependents = (name: string): string[] => [
  name,
  ...Object.keys(PEERS).filter((other) => PEERS[other]?.includes(name)),
];

const keyOf = ({ manifest, section, name }: DependencyChange): string => `${manifest} ${section} ${name}`;

/** The sections that held v1, except that what only tests import is not shipped to the package's users. */
function sectionsFor(member: Package, name: string, paths: readonly string[]): string[] {
  if (paths.every(isTestFile)) return [DEV];
  const held = member.dependencies.filter((dependency) => dependency.name === V1).map(({ section }) => section);
  const shipped = held.length === 0 || (!(name in TARGETS) && held.includes('peerDependencies'));
  return shipped ? ['dependencies'] : held;
}
