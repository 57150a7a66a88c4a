import { isInTest } from '../../kit/js/analysis/origins.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { type Call, isCall, type Node } from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import type { Package } from '../../kit/migration.js';
import { v1 } from '../sdk.js';
import { type Pin, packagesSharingZod, whyZod4IsNeeded, zod3PinOf } from './constraints.js';
import { conversionsIn, type Group, groupsOf } from './groups.js';
import { mixesSdkSchemas } from './mixing.js';
import { KEEP_ZOD, modeOf } from './modes.js';
import { type Obstacle, obstaclesIn } from './obstacles.js';
import { placeOf, type SchemaSite, schemaSitesIn } from './sites.js';
import { zod3Calls, zod3Within } from './values.js';
import { majorOf, zodImporters, zodProviderOf } from './versions.js';

/** Why a group stays on zod 3, and where that shows. */
export interface StayReason {
  readonly node: Node;
  readonly reason: string;
}

export interface ZodPlan {
  /** Where schemas are handed to v1, in the files that migrate. */
  readonly sites: readonly SchemaSite[];
  /** The files whose zod 3 code becomes zod 4 code. */
  readonly moving: ReadonlySet<SourceFile>;
  /** The sites that stay on zod 3, behind the adapter. */
  readonly adapted: ReadonlyMap<SchemaSite, StayReason>;
  /** What stands in the way of groups that have to move all the same. */
  readonly obstacles: readonly Obstacle[];
  /** The packages that get zod 4.2 or later, each with the reason. */
  readonly raised: ReadonlyMap<Package, string>;
  /** Those of them that should also have stayed on zod 3. */
  readonly conflicts: ReadonlyMap<Package, Pin>;
}

/** Decides, once, which schemas move to zod 4, which are adapted, and whose zod is raised. */
export const zodPlan = perProject((project): ZodPlan => {
  const files = project.moving;
  const sites = files.flatMap((file) => schemaSitesIn(file, v1));
  const zodSites = sites.filter(({ kind }) => kind !== 'ready' && kind !== 'json');
  const oldSites = zodSites.filter(({ major }) => major === 3);
  const mixing = files.filter(mixesSdkSchemas);
  const packagesOf = (group: Iterable<SourceFile>): Package[] => [
    ...new Set([...group].flatMap(({ path }) => zodProviderOf(project, path) ?? [])),
  ];

  const raised = new Map<Package, string>();
  const raise = (members: readonly Package[], reason: string | undefined): void => {
    for (const member of members) if (reason && !raised.has(member)) raised.set(member, reason);
  };
  for (const member of project.packages) raise([member], whyZod4IsNeeded(project, member));
  for (const { call, parts } of zodSites.filter(({ major }) => major === 4))
    raise(packagesOf([call, ...parts.calls].map(fileOf)), 'v2 needs zod 4.2 to advertise a schema');

  const withSharers = (member: Package): Package[] => [member, ...packagesSharingZod(project, member)];
  const fromZod3 = (member: Package): boolean => majorOf(project, member.manifest) === 3;
  const concerned = [
    ...packagesOf([...oldSites.map(({ call }) => fileOf(call)), ...mixing]),
    ...[...raised.keys()].filter(fromZod3),
  ];
  const groups = groupsOf(project, oldSites, mixing, new Set([...new Set(concerned)].flatMap(withSharers)));
  const pinned = (member: Package): Pin | undefined => (fromZod3(member) ? zod3PinOf(project, member) : undefined);
  const unseen = unseenSchemas(project, oldSites, groups);

  const moving = new Set<SourceFile>();
  const adapted = new Map<SchemaSite, StayReason>();
  const obstacles: Obstacle[] = [];
  for (const group of groups) {
    const own = oldSites.filter(({ call }) => group.has(fileOf(call)));
    const forced = mixing.some((file) => group.has(file));
    if (own.length === 0 && !forced) continue;
    const members = packagesOf(group);
    const found = obstaclesIn(group, own);
    const pin = members.flatMap(withSharers).map(pinned).find(Boolean);
    const held = [...group].find(({ path }) => project.held.has(path));
    const reason =
      pin?.reason ??
      (held && `\`${held.path}\` shares them and stays on v1`) ??
      (servesTestsOnly(project, own) ? 'only tests register them' : undefined) ??
      (modeOf(project) === KEEP_ZOD ? 'this migration leaves zod as it is' : undefined);
    const stay =
      found[0] ??
      members.map((member) => unseen.get(member)).find(Boolean) ??
      (reason && own[0] ? { node: placeOf(own[0]), reason } : undefined);

    if (stay && !forced) {
      for (const site of own) adapted.set(site, stay);
      continue;
    }
    for (const file of group) moving.add(file);
    obstacles.push(...found);
    raise(members, forced ? "the SDK's schemas are zod 4, and these mix with them" : 'v2 takes zod 4 schemas');
  }

  // Packages that share schemas must share one copy of zod, even where those stay on `zod/v3`.
  for (const [member, reason] of raised) {
    raise(packagesSharingZod(project, member), reason);
    for (const members of groups.map(packagesOf)) if (members.includes(member)) raise(members, reason);
  }
  const conflicts = new Map<Package, Pin>();
  for (const member of raised.keys()) {
    const pin = pinned(member);
    if (pin) conflicts.set(member, pin);
  }
  return { sites, moving, adapted, obstacles, raised, conflicts };
});

/** A schema that cannot be traced may be any of its package's, so none of those can safely move. */
function unseenSchemas(
  project: Project,
  sites: readonly SchemaSite[],
  groups: readonly Group[],
): Map<Package | undefined, StayReason> {
  const converted = groups
    .flatMap((group) => [...group].flatMap(conversionsIn))
    .filter((call) => !call.arguments.flatMap(zod3Within).some(({ origin }) => isCall(origin)))
    .filter((call) => !isInTest(call));
  const stays = [
    ...converted.map((node) => ({ node, reason: '`zodToJsonSchema()` gives an empty schema for zod 4 input' })),
    ...sites
      .filter(({ traced }) => !traced)
      .map((site) => ({ node: placeOf(site), reason: 'where this one is made cannot be told from the code' })),
  ];
  return new Map(stays.map((stay) => [zodProviderOf(project, fileOf(stay.node).path), stay]));
}

/** A test's server is no reason to change the zod that the product runs on. */
function servesTestsOnly(project: Project, sites: readonly SchemaSite[]): boolean {
  const paths = sites.map(({ call }) => fileOf(call).path);
  const providers = paths.map((path) => zodProviderOf(project, path));
  const shipped = (path: string): boolean => !isTestFile(path) && providers.includes(zodProviderOf(project, path));
  const registers = project.files.some((file) => shipped(file.path) && schemaSitesIn(file, v1).length > 0);
  return paths.every(isTestFile) && !registers && zodImporters(project)[3].some(shipped);
}

/** Whether `zod` in a file means zod 4 once the migration is done. */
export function endsOnZod4(project: Project, path: string): boolean {
  const provider = zodProviderOf(project, path);
  return majorOf(project, path) === 4 || (provider !== undefined && zodPlan(project).raised.has(provider));
}

/** The zod 3 calls that become zod 4 calls. */
export const movingCalls = (project: Project): Call[] => [...zodPlan(project).moving].flatMap(zod3Calls);
