import type { Project } from '../../kit/js/project/project.js';
import type { Package } from '../../kit/migration.js';
import { V1 } from '../../mcp/targets.js';
import { allowsBelow } from './versions.js';

export const ZOD_4_FLOOR = '4.2.0';
/** The last zod 3, which speaks Standard Schema and which `zod-to-json-schema` accepts. */
export const ZOD_3_FLOOR = '3.25.76';
/** Earlier releases refuse to be installed beside zod 4. */
export const CONVERTER_FLOOR = '3.25.1';

/** Raises a dependency in every section that allows less, or declares it where v1 was. */
export function requireAtLeast(project: Project, member: Package, name: string, floor: string): void {
  const { manifest, dependencies } = member;
  if (project.dependencyChanges.some((change) => change.manifest === manifest && change.name === name)) return;
  const declared = dependencies.filter((dependency) => dependency.name === name);
  for (const { section } of declared.filter((dependency) => allowsBelow(dependency, floor)))
    project.dependencyChanges.push({ manifest, section, name, range: `^${floor}` });
  if (declared.length > 0) return;
  const sections = dependencies.filter((dependency) => dependency.name === V1).map(({ section }) => section);
  const section = sections.length === 1 && sections[0] === 'devDependencies' ? sections[0] : 'dependencies';
  project.dependencyChanges.push({ manifest, section, name, range: `^${floor}` });
}
