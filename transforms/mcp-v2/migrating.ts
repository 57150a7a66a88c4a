import type { Package } from '../kit/migration.js';
import { declarerOf } from '../kit/packages.js';
import type { Project } from '../kit/project.js';
import { V1 } from '../mcp/targets.js';
import { V1_SPECIFIER } from './routing.js';

/** The packages that declare v1 and have a file that this run moves off it. */
export function migratingPackages(project: Project): Package[] {
  const moving = project.files.filter(
    ({ path }) =>
      !project.held.has(path) && project.graph.specifiersOf(path).some((specifier) => V1_SPECIFIER.test(specifier)),
  );
  return [...new Set(moving.flatMap(({ path }) => declarerOf(project, path, V1) ?? []))];
}
