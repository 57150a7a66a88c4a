import { importersByPackage, ownerOf } from '../kit/js/project/packages.js';
import type { Project } from '../kit/js/project/project.js';
import { type Dependency, type DependencyChange, isTestFile, type Package } from '../kit/migration.js';
import { BROUGHT, BROUGHT_TYPES, SDK, TARGET_RANGE } from './targets.js';

/** A range that starts at 1 or later has moved, whatever a stale lockfile says. */
export const isOutdated = ({ name, range, version }: Dependency): boolean =>
  name === SDK && !/^[\s^~>=v]*[1-9]/.test(range) && (version ?? range.replace(/^\D+/, '')).startsWith('0');

export const isEarly = (sdk: Dependency | undefined): boolean => /^0\.[0-2]\./.test(sdk?.version ?? '');

export const outdatedIn = ({ packages }: Pick<Project, 'packages'>): Package[] =>
  packages.filter((member) => member.dependencies.some(isOutdated));

/** Raises the SDK wherever it is declared, and declares what the migrated files import without a declaration. */
export function dependencyChanges(project: Project, changed: ReadonlyMap<string, string>): DependencyChange[] {
  const outdated = outdatedIn(project);
  const raised = outdated.flatMap(({ manifest, dependencies }) =>
    dependencies
      .filter(({ name }) => name === SDK)
      .map(({ section }) => ({ manifest, section, name: SDK, range: TARGET_RANGE })),
  );
  const importers = importersByPackage(project, changed);
  const declare = (name: string, range: string, isAffected: (path: string) => boolean): DependencyChange[] => {
    const isTypes = name in BROUGHT_TYPES;
    const paths = (importers.get(name.replace('@types/', '')) ?? [])
      .filter((path) => isAffected(path) && !project.dependencyOf(path, name) && !project.tree.locked(path))
      .filter((path) => !isTypes || /\.[cm]?tsx?$/.test(path));
    return project.packages.flatMap((member) => {
      const own = paths.filter((path) => ownerOf(project, path) === member);
      const section = isTypes || own.every(isTestFile) ? 'devDependencies' : 'dependencies';
      return own.length > 0 ? [{ manifest: member.manifest, section, name, range }] : [];
    });
  };
  const isMoving = (path: string): boolean => project.packagesAbove(path).some((member) => outdated.includes(member));
  return [
    ...project.dependencyChanges,
    ...raised,
    ...declare(SDK, TARGET_RANGE, (path) => changed.has(path)),
    ...Object.entries({ ...BROUGHT, ...BROUGHT_TYPES }).flatMap(([name, range]) =>
      declare(name, range, (path) => (name === 'uuid' ? isMoving(path) : isEarly(project.dependencyOf(path, SDK)))),
    ),
  ];
}
