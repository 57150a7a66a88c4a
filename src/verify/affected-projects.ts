import type { Package, Tree } from '../../transforms/kit/migration.js';
import { readPackages } from '../packages/manifests.js';
import { type Project, projectsOf } from '../packages/npm/projects.js';
import { ancestors, dirOf, SCRIPT } from '../packages/paths.js';
import type { CheckContext } from './check.js';

/** The part of one project that a migration can have broken. */
export interface AffectedProject {
  readonly project: Project;
  /** The members with a changed file, and those that depend on them. */
  readonly members: readonly Member[];
  /** The names of the dependencies that were added, removed or moved. */
  readonly libraries: readonly string[];
}

export interface Member extends Package {
  /** Its files after the migration, without those of packages inside it. */
  readonly files: readonly string[];
}

/** Finds the folder of the package that a path belongs to. */
export function ownerFinder(tree: Tree): (path: string) => string | undefined {
  const members = new Set(projectsOf(tree).flatMap((project) => project.members.slice(1)));
  const packages = readPackages(tree, 'npm');
  const all = new Set(packages.map(({ dir }) => dir));
  // A manifest that only sets `"type"` does not make its folder a package.
  const real = new Set(
    packages.filter(({ dir, dependencies }) => dependencies.length > 0 || members.has(dir)).map(({ dir }) => dir),
  );
  return (path) => {
    const above = ancestors(dirOf(path));
    return above.find((dir) => real.has(dir)) ?? above.findLast((dir) => all.has(dir));
  };
}

export function affectedProjects({ before, after, changed }: CheckContext): AffectedProject[] {
  const ownerOf = ownerFinder(after);
  const [oldPackages, packages] = [readPackages(before, 'npm'), readPackages(after, 'npm')];
  const rangesIn = (list: readonly Package[], dir: string): string[] =>
    list.find((entry) => entry.dir === dir)?.dependencies.map(({ name, range }) => `${name} ${range}`) ?? [];
  const librariesOf = (dir: string): string[] => {
    const [old, next] = [rangesIn(oldPackages, dir), rangesIn(packages, dir)];
    const moved = [...old.filter((entry) => !next.includes(entry)), ...next.filter((entry) => !old.includes(entry))];
    return moved.map((entry) => entry.slice(0, entry.indexOf(' ')));
  };
  const edited = new Set(changed.filter((path) => SCRIPT.test(path)).map(ownerOf));
  const isTouched = ({ dir }: Package): boolean => edited.has(dir) || librariesOf(dir).length > 0;

  const seen = new Set<string>();
  return projectsOf(after).flatMap((project) => {
    const members = packages.filter(({ dir }) => project.members.includes(dir) && !seen.has(dir));
    for (const { dir } of members) seen.add(dir);
    const affected = new Set(members.filter(isTouched));
    if (affected.size === 0) return [];
    // The set grows as dependents are found.
    for (const { name } of affected) {
      for (const other of members) if (other.dependencies.some((entry) => entry.name === name)) affected.add(other);
    }
    return {
      project,
      libraries: [...new Set([...affected].flatMap(({ dir }) => librariesOf(dir)))],
      members: [...affected].map((member) => ({
        ...member,
        files: after.paths.filter((path) => path.startsWith(member.dir) && ownerOf(path) === member.dir),
      })),
    };
  });
}
