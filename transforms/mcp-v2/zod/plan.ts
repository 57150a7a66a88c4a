import type { Project } from '../../kit/js/project/project.js';
import type { Call } from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import type { Package } from '../../kit/migration.js';
import { v1 } from '../sdk.js';
import { type Pin, packagesSharingZod, whyZod4IsNeeded, zod3PinOf } from './constraints.js';
import { mixesSdkSchemas } from './mixing.js';
import { KEEP_ZOD, modeOf, UPGRADE_ZOD } from './modes.js';
import type { Obstacle } from './obstacles.js';
import type { Doubt } from './proof/doubts.js';
import { placeOf, type SchemaSite, schemaSitesIn } from './sites.js';
import { packagesOf, type Unit, unitsOf } from './units.js';
import { zod3Calls } from './values.js';
import { majorOf, zodProviderOf } from './versions.js';
import { whyV2Differs } from './zod4.js';

export interface ZodPlan {
  /** Where schemas are handed to v1, in the files that migrate. */
  readonly sites: readonly SchemaSite[];
  /** The files whose zod 3 code becomes zod 4 code. */
  readonly moving: ReadonlySet<SourceFile>;
  /** The sites that stay on the zod that they have, behind the adapter, each with the reason. */
  readonly adapted: ReadonlyMap<SchemaSite, Doubt>;
  /** What stands in the way of groups that have to move all the same. */
  readonly obstacles: readonly Obstacle[];
  /** What is not proven about the schemas that move on request, or because they have to. */
  readonly doubts: readonly Doubt[];
  /** The packages that get zod 4.2 or later, each with the reason. */
  readonly raised: ReadonlyMap<Package, string>;
  /** Those of them that should also have stayed on zod 3. */
  readonly conflicts: ReadonlyMap<Package, Pin>;
}

/** Decides, once, which schemas move to the newest zod, which are adapted, and whose zod is raised. */
export const zodPlan = perProject((project): ZodPlan => {
  const mode = modeOf(project);
  const sites = project.moving.flatMap((file) => schemaSitesIn(file, v1));
  const zodSites = sites.filter(({ kind }) => kind !== 'ready' && kind !== 'json');
  const raised = new Map<Package, string>();
  const raise = (members: readonly Package[], reason: string | undefined): void => {
    for (const member of members) if (reason && !raised.has(member)) raised.set(member, reason);
  };
  for (const member of project.packages) raise([member], whyZod4IsNeeded(project, member));

  const units = unitsOf(project, zodSites, project.moving.filter(mixesSdkSchemas), [...raised.keys()]);
  const stays = staysOf(project, units);
  const moving = new Set<SourceFile>();
  const adapted = new Map<SchemaSite, Doubt>();
  const moved: Unit[] = [];
  for (const unit of units) {
    const stay = stays.get(unit);
    if (stay) for (const site of unit.sites) adapted.set(site, stay);
    if (stay || (unit.sites.length === 0 && !unit.forced)) continue;
    moved.push(unit);
    if (unit.major === 3) for (const file of unit.files) moving.add(file);
    raise(
      unit.packages,
      unit.forced
        ? "the SDK's schemas are zod 4, and these mix with them"
        : 'v2 takes the schemas of zod 4.2 and later',
    );
  }
  const newSites = zodSites.filter((site) => site.major === 4 && !adapted.has(site));
  const providerOf = ({ call }: SchemaSite): Package | undefined => zodProviderOf(project, fileOf(call).path);
  const differences = new Map(
    newSites.map((site) => [site, whyV2Differs(site) ?? (mode === KEEP_ZOD ? keptByPlan(site) : undefined)]),
  );
  // The types of a generic helper fit either adapted schemas or the others, so there all go the same way.
  const generic = new Map(
    newSites
      .filter((site) => !site.parts.complete && differences.get(site))
      .map((site) => [providerOf(site), differences.get(site)]),
  );
  for (const site of newSites) {
    const stay = differences.get(site) ?? generic.get(providerOf(site));
    if (stay) adapted.set(site, stay);
    else raise(packagesOf([site.call, ...site.parts.calls].map(fileOf)), 'v2 needs zod 4.2 to advertise a schema');
  }

  // Packages that share schemas must share one copy of zod, even where those stay on `zod/v3`.
  for (const [member, reason] of raised) {
    raise(packagesSharingZod(project, member), reason);
    for (const { packages } of units) if (packages.includes(member)) raise(packages, reason);
  }
  const conflicts = new Map<Package, Pin>();
  for (const member of raised.keys()) {
    const pin = majorOf(project, member.manifest) === 3 ? zod3PinOf(project, member) : undefined;
    if (pin) conflicts.set(member, pin);
  }
  // zod 4 ships zod 3, but no earlier zod 4: those schemas move with their package, whatever they are like.
  const carried = units.filter(({ major, packages }) => major === 4 && packages.some((member) => raised.has(member)));
  const doubts = [...new Set([...moved, ...carried])].flatMap((unit) =>
    // Code that uses the SDK's schemas as its own has no other way, and has its obstacles reported.
    unit.doubts().filter(({ ofUse }) => !(ofUse && unit.forced)),
  );
  return { sites, moving, adapted, obstacles: moved.flatMap((unit) => unit.obstacles()), doubts, raised, conflicts };
});

const keptByPlan = (site: SchemaSite): Doubt => ({ node: placeOf(site), reason: 'this migration leaves zod as it is' });

/** The units that stay on the zod that they have. */
function staysOf(project: Project, units: readonly Unit[]): Map<Unit, Doubt> {
  const mode = modeOf(project);
  const stays = new Map<Unit, Doubt>();
  const free = units.filter(({ forced, sites, major }) => !forced && (sites.length > 0 || major === 4));
  for (const unit of free) {
    const [first] = unit.sites;
    const stay =
      mode === KEEP_ZOD
        ? first && keptByPlan(first)
        : (unit.obstacles()[0] ?? unit.hindrance() ?? (mode === UPGRADE_ZOD ? undefined : unit.doubts()[0]));
    if (stay) stays.set(unit, stay);
  }
  if (mode === UPGRADE_ZOD) return stays;
  // A move is worth its diff only if it spares the adapter, so the rest of a package stays too and its zod is not raised.
  const kept = new Set<Package>();
  for (const [{ packages }, stay] of stays) {
    const fresh = packages.filter((member) => !kept.has(member));
    const sharing = new Set(fresh.flatMap((member) => [member, ...packagesSharingZod(project, member)]));
    for (const member of fresh) kept.add(member);
    if (sharing.size === 0) continue;
    for (const unit of free) if (unit.packages.some((member) => sharing.has(member))) stays.set(unit, stay);
  }
  return stays;
}

/** Whether `zod` in a file means zod 4 once the migration is done. */
export function endsOnZod4(project: Project, path: string): boolean {
  const provider = zodProviderOf(project, path);
  return majorOf(project, path) === 4 || (provider !== undefined && zodPlan(project).raised.has(provider));
}

/** The zod 3 calls that become zod 4 calls. */
export const movingCalls = (project: Project): Call[] => [...zodPlan(project).moving].flatMap(zod3Calls);
