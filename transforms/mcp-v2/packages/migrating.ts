import { declarerOf, importsFrom } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import type { Package } from '../../kit/migration.js';
import { V1, V1_SPECIFIER } from '../../mcp/targets.js';

/** The packages that declare v1 and have a file that this run moves off it. */
export function migratingPackages(project: Project): Package[] {
  const moving = project.moving.filter(({ path }) => importsFrom(project, path, V1_SPECIFIER));
  return [...new Set(moving.flatMap(({ path }) => declarerOf(project, path, V1) ?? []))];
}
