import { lt, valid } from 'semver';
import type { DependencyChange } from '../kit/migration.js';
import type { Project } from '../kit/project.js';
import { TARGETS } from '../mcp/targets.js';
import { NODE, SERVER } from './sdk.js';

/** Raises the SDK, in each package with a rewritten entry, to the releases whose 2026 entries the new code is written for. */
export function dependencyChanges(project: Project, changed: ReadonlyMap<string, string>): DependencyChange[] {
  const members = new Set([...changed.keys()].flatMap((path) => project.packagesAbove(path)));
  return [...members].flatMap(({ manifest, dependencies }) => {
    const sdk = dependencies.filter(({ name, aliasOf }) => name in TARGETS && !aliasOf);
    const behind = sdk.some(
      ({ name, version = '' }) => [SERVER, NODE].includes(name) && valid(version) && lt(version, FIRST),
    );
    return behind ? sdk.map(({ section, name }) => ({ manifest, section, name, range: TARGETS[name] })) : [];
  });
}

const FIRST = '2.0.0';
