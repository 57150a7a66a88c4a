import { prerelease } from 'semver';
import { ownerOf } from '../kit/js/project/packages.js';
import type { Project } from '../kit/js/project/project.js';
import type { DependencyChange } from '../kit/migration.js';
import { TARGETS } from '../mcp/targets.js';
import { SERVER } from './sdk.js';

/** Gives rewritten files the entries that they import: prereleases lack some, and a route may not have needed `server`. */
export function dependencyChanges(project: Project, changed: ReadonlyMap<string, string>): DependencyChange[] {
  const members = new Set([...changed.keys()].flatMap((path) => project.packagesAbove(path)));
  const raised = [...members].flatMap(({ manifest, dependencies }) => {
    const sdk = dependencies.filter(({ name, aliasOf }) => name in TARGETS && !aliasOf);
    const behind = sdk.some(({ version = '' }) => prerelease(version));
    return behind ? sdk.map(({ section, name }) => ({ manifest, section, name, range: TARGETS[name] })) : [];
  });
  const lacking = [...changed]
    .filter(([path, text]) => text.includes(SERVER) && !project.dependencyOf(path, SERVER))
    .flatMap(([path]) => ownerOf(project, path)?.manifest ?? []);
  const added = [...new Set(lacking)].map((manifest) => ({
    manifest,
    section: 'dependencies',
    name: SERVER,
    range: TARGETS[SERVER],
  }));
  return [...raised, ...added];
}
