import { declarerOf, importsFrom } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { namesTakenBy } from '../../kit/js/rewrite/imports/picks.js';
import { moduleUsesOf } from '../../kit/js/rewrite/imports/statements.js';
import type { Node } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import type { Package } from '../../kit/migration.js';
import { EXT_APPS, EXT_APPS_SPECIFIER } from '../../mcp/targets.js';

export const packagesOnOldApps = (project: Project): Package[] =>
  project.packages.filter((member) =>
    member.dependencies.some(({ name, version }) => name === EXT_APPS && /^[01]\./.test(version ?? '')),
  );

/** The files that import the ext-apps that this package declares. */
export function appUsersIn(project: Project, member: Package): SourceFile[] {
  return project.files.filter(
    ({ path }) => importsFrom(project, path, EXT_APPS_SPECIFIER) && declarerOf(project, path, EXT_APPS) === member,
  );
}

/** Where files take a name from ext-apps 1.x that 2.x does not have. */
export function removedAppNames(project: Project): Node[] {
  return packagesOnOldApps(project)
    .flatMap((member) => appUsersIn(project, member))
    .flatMap(moduleUsesOf)
    .flatMap((use) => (EXT_APPS_SPECIFIER.test(use.specifier) && namesTakenBy(use)) || [])
    .filter(({ name }) => name === 'ProtocolWithEvents')
    .map(({ node }) => node);
}
