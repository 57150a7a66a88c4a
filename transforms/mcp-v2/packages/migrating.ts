import { declarerOf, importsFrom } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import type { Package } from '../../kit/migration.js';
import { V1, V1_SPECIFIER } from '../../mcp/targets.js';
import { frameworkUses, isRaised } from '../frameworks/uses.js';

/** The packages that this run moves off v1: by a file that imports it, or by a framework. */
export function migratingPackages(project: Project): Package[] {
  const moving = project.moving.filter(({ path }) => importsFrom(project, path, V1_SPECIFIER));
  const raising = frameworkUses(project).filter((use) => isRaised(project, use));
  const declaring = moving.flatMap(({ path }) => declarerOf(project, path, V1) ?? []);
  return [...new Set([...declaring, ...raising.map(({ member }) => member)])];
}
