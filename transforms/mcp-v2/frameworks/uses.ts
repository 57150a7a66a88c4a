import { lineAt, startOf } from '../../kit/edits.js';
import { declarerOf, importersByPackage, importsFrom, manifestLine } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { packageNameOf } from '../../kit/js/project/resolve.js';
import { namesTakenBy } from '../../kit/js/rewrite/imports/picks.js';
import { moduleUsesOf } from '../../kit/js/rewrite/imports/statements.js';
import type { Node } from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { type Dependency, isTestFile, type Package } from '../../kit/migration.js';
import type { Line } from '../../kit/rule.js';
import { V1, V1_SPECIFIER } from '../../mcp/targets.js';
import { crossingsIn, defaultExportsSdkObject } from './crossings.js';
import { handlerObstacle } from './mcp-handler.js';
import { isWithin, majorOf, peersOnV1, pinsOtherV2, rowOf } from './needs.js';
import { type Framework, MCP_HANDLER } from './table.js';

/** One package's use of a dependency that ties it to v1. */
export interface FrameworkUse {
  readonly member: Package;
  readonly dependency: Dependency;
  /** Absent for one that only the lockfile tells of. */
  readonly row?: Framework;
  /** The files that import it. */
  readonly importers: readonly string[];
  /** Where it and the repository's code share values of the SDK. Those files move with it, or stay with it. */
  readonly ties: readonly Line[];
  /** The range that takes it to v2, where callers would see no change. */
  readonly raise?: string;
  /** What in this repository stands against a raise that is harmless elsewhere. It completes "… because". */
  readonly obstacle?: string;
}

export const frameworkUses = perProject((project): FrameworkUse[] => {
  const importers = importersByPackage(project, new Map());
  const own = new Set(project.packages.map(({ name }) => name));
  return project.packages.flatMap((member) =>
    member.dependencies
      .filter(({ name }, index, all) => !own.has(name) && all.findIndex((other) => other.name === name) === index)
      .filter((dependency) => majorOf(dependency) === 1 || pinsOtherV2(dependency))
      .map((dependency) => {
        const paths = importers.get(dependency.name) ?? [];
        const provided = paths.filter((path) => declarerOf(project, path, dependency.name) === member);
        return useOf(project, member, dependency, provided);
      }),
  );
});

function useOf(project: Project, member: Package, dependency: Dependency, importers: string[]): FrameworkUse {
  const { name } = dependency;
  const row = rowOf(dependency);
  const served = project.files.filter(({ path }) => declarerOf(project, path, name) === member);
  const crossed = served.flatMap(crossingsIn).filter((crossing) => crossing.dependency.name === name);
  const loaded = row?.loadsDefaultExport ? served.filter(defaultExportsSdkObject) : [];
  const crowded = pinsOtherV2(dependency) ? served.filter(({ path }) => importsFrom(project, path, V1_SPECIFIER)) : [];
  const ties = [
    ...crossed.map(({ node }) => lineOf(node)),
    // A test that starts a peer with a framework reaches it over the wire. Objects that it hands over are `crossed`.
    ...importers
      .filter((path) => !isPeerTest(project, path, importers))
      .flatMap((path) => hostingImports(project, path, name, row?.hosts)),
    ...[...loaded, ...crowded].map(({ path }) => ({ path, line: 1 })),
  ];
  const range = isWithin(dependency, row?.raise?.from) ? row?.raise?.to : undefined;
  const obstacle = name === MCP_HANDLER ? handlerObstacle(project, importers) : undefined;
  return { member, dependency, row, importers, ties, raise: obstacle ? undefined : range, obstacle };
}

const isPeerTest = ({ graph }: Project, path: string, importers: readonly string[]): boolean =>
  importers.every(isTestFile) && !graph.specifiersOf(path).some((specifier) => specifier.startsWith(`${V1}/server`));

const lineOf = (node: Node): Line => ({ path: fileOf(node).path, line: lineAt(fileOf(node).text, startOf(node)) });

function hostingImports(project: Project, path: string, name: string, hosts: RegExp | undefined): Line[] {
  if (!hosts) return [];
  const file = project.file(path);
  // What cannot be read may use anything. A bundle is built again from its source.
  if (!file) return /^(generated|minified)$/.test(project.tree.locked(path) ?? '') ? [] : [{ path, line: 1 }];
  return moduleUsesOf(file)
    .filter(({ specifier }) => packageNameOf(specifier) === name)
    .filter((use) => namesTakenBy(use)?.some((pick) => hosts.test(`${use.specifier} ${pick.name}`)) ?? true)
    .map(({ source }) => lineOf(source));
}

/** Whether the migration takes it to v2. It is settled once every rule that holds files has run. */
export const isRaised = (project: Project, { raise, ties, row }: FrameworkUse): boolean =>
  raise !== undefined && (ties.length > 0 || row?.carrier === true) && !ties.some(({ path }) => project.held.has(path));

/** Whether its package goes on declaring v1 for its sake. */
export const keepsV1 = (project: Project, use: FrameworkUse): boolean =>
  !isRaised(project, use) &&
  (use.ties.length > 0 || (use.importers.length > 0 && majorOf(use.dependency) === 1 && peersOnV1(use.dependency)));

/** Where to speak of it: at the first tie, else in the manifest. */
export const placeOf = (project: Project, { ties, member, dependency }: FrameworkUse): Line =>
  ties[0] ?? { path: member.manifest, line: manifestLine(project, member, dependency.name) };
