import satisfies from 'semver/functions/satisfies.js';
import type { Package } from '../../migration.js';
import type { RuleContext } from '../rule.js';
import { manifestLine } from './packages.js';
import type { Project } from './project.js';

const OF_ANOTHER_MANAGER = /^(?:pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;

/**
 * npm refuses a project whose own version of a package is outside the range of an SDK's optional peer. `unused` are such
 * peers that the migrated code never has the SDK load, so an override lets the project keep its version.
 */
export function keepOwnVersions(
  project: Project,
  context: RuleContext,
  root: Package,
  sdk: string,
  unused: Readonly<Record<string, string>>,
): void {
  const { manifest, dir, dependencies } = root;
  // npm reads overrides at the root of a workspace alone, and the other managers only warn.
  const isNpmRoot =
    project.packagesAbove(manifest).every((other) => other === root || !isWorkspace(project, other)) &&
    !project.tree.paths.some((path) => OF_ANOTHER_MANAGER.test(path.slice(dir ? dir.length + 1 : 0)));
  if (!isNpmRoot) return;
  for (const [name, range] of Object.entries(unused)) {
    const version = dependencies.find((dependency) => dependency.name === name)?.version;
    if (!version || satisfies(version, range)) continue;
    project.dependencyChanges.push({ manifest, section: 'overrides', under: sdk, name, range: `$${name}` });
    const message = `The SDK asks for \`${name}\` \`${range}\`, for a feature that you do not use. An override keeps your version, as npm would refuse to install otherwise.`;
    context.report({ path: manifest, line: manifestLine(project, root, name) }, 'info', message);
  }
}

const isWorkspace = ({ tree }: Project, { manifest }: Package): boolean =>
  /"workspaces"\s*:/.test(tree.read(manifest) ?? '');
