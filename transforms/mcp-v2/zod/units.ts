import { isInTest } from '../../kit/js/analysis/origins.js';
import type { Project } from '../../kit/js/project/project.js';
import { append, isCall } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { lazily } from '../../kit/lazily.js';
import { isTestFile, type Package } from '../../kit/migration.js';
import { v1 } from '../sdk.js';
import { packagesSharingZod, zod3PinOf } from './constraints.js';
import { conversionsIn, type Group, groupsOf } from './groups.js';
import { type Obstacle, obstaclesIn } from './obstacles.js';
import { type Doubt, doubtsAbout } from './proof/doubts.js';
import { ZOD_4_FLOOR } from './ranges.js';
import { placeOf, type SchemaSite, schemaSitesIn } from './sites.js';
import { zod3Within } from './values.js';
import { installedVersion, isBelow, type Major, majorOf, zodImporters, zodProviderOf } from './versions.js';

/** Schemas that move to the newest zod, or stay, as one: a group on zod 3, or all of a package's on an early zod 4. */
export interface Unit {
  readonly major: Major;
  readonly files: readonly SourceFile[];
  readonly sites: readonly SchemaSite[];
  readonly packages: readonly Package[];
  /** It nests the SDK's own schemas, so it cannot stay. */
  readonly forced: boolean;
  /** What would break in its code. */
  obstacles(): readonly Obstacle[];
  /** What outside its code holds it back. */
  hindrance(): Doubt | undefined;
  doubts(): readonly Doubt[];
}

export const packagesOf = (files: Iterable<SourceFile>): Package[] => [
  ...new Set([...files].flatMap(({ project, path }) => zodProviderOf(project, path) ?? [])),
];

/** `raised` are the packages that get the newest zod in any case. */
export function unitsOf(
  project: Project,
  sites: readonly SchemaSite[],
  mixing: readonly SourceFile[],
  raised: readonly Package[],
): Unit[] {
  const withSharers = (member: Package): Package[] => [member, ...packagesSharingZod(project, member)];
  const registering = sites
    .flatMap(({ call, parts, major }) => (major === 3 ? call : [call, ...parts.calls]))
    .map(fileOf);
  const concerned = [...new Set([...packagesOf([...registering, ...mixing]), ...raised].flatMap(withSharers))];
  const oldSites = sites.filter(({ major }) => major === 3);
  const registersOld = new Set(packagesOf([...oldSites.map(({ call }) => fileOf(call)), ...mixing]));
  const fromZod3 = (member: Package): boolean => majorOf(project, member.manifest) === 3;
  const groups = groupsOf(
    project,
    oldSites,
    mixing,
    new Set(concerned.filter((member) => registersOld.has(member) || fromZod3(member))),
  );

  const pinOf = lazily((member: Package) => (fromZod3(member) ? zod3PinOf(project, member) : undefined));
  const pinned = (members: readonly Package[]): string | undefined =>
    members.flatMap(withSharers).map(pinOf).find(Boolean)?.reason;
  const unseen = unseenSchemas(project, oldSites, groups);
  const doubtsOf = lazily(({ files, sites: own, major }: Unit) => [
    ...(major === 4 ? earlyDoubt(files, own) : []),
    ...doubtsAbout(files, own, major),
  ]);
  const obstaclesOf = lazily(({ files, sites: own, major }: Unit) =>
    major === 3 ? obstaclesIn(new Set(files), own) : [],
  );

  const unitOf = (
    major: Major,
    files: readonly SourceFile[],
    own: readonly SchemaSite[],
    packages: readonly Package[],
  ): Unit => {
    const unit: Unit = {
      major,
      files,
      sites: own,
      packages,
      forced: major === 3 && mixing.some((file) => files.includes(file)),
      obstacles: () => obstaclesOf(unit),
      doubts: () => doubtsOf(unit),
      hindrance() {
        const held = files.find(({ path }) => project.held.has(path));
        const reason =
          pinned(packages) ??
          (held && `\`${held.path}\` shares them and stays on v1`) ??
          (servesTestsOnly(project, own) ? 'only tests register them' : undefined);
        const lost = major === 3 ? packages.map((member) => unseen.get(member)).find(Boolean) : undefined;
        return lost ?? (reason && own[0] ? { node: placeOf(own[0]), reason } : undefined);
      },
    };
    return unit;
  };

  const sitesIn = new Map<SourceFile, SchemaSite[]>();
  for (const site of oldSites) append(sitesIn, fileOf(site.call), site);
  const early = concerned.filter((member) => isBelow(installedVersion(project, member), ZOD_4_FLOOR));
  return [
    ...groups.map((group) =>
      unitOf(
        3,
        [...group],
        [...group].flatMap((file) => sitesIn.get(file) ?? []),
        packagesOf(group),
      ),
    ),
    ...early.flatMap((member) => {
      const isOwn = (path: string): boolean => zodProviderOf(project, path) === member;
      const files = zodImporters(project)[4]
        .filter(isOwn)
        .flatMap((path) => project.file(path) ?? []);
      const own = sites.filter(
        ({ major, call, parts }) => major === 4 && [call, ...parts.calls].some((node) => isOwn(fileOf(node).path)),
      );
      return files.length + own.length > 0 ? unitOf(4, files, own, [member]) : [];
    }),
  ];
}

/** Each minor of zod 4 has changed what is advertised, even for the plainest schemas, so none of those is proven. */
function earlyDoubt(files: readonly SourceFile[], [site]: readonly SchemaSite[]): Doubt[] {
  const node = site ? placeOf(site) : files[0]?.program;
  return node
    ? [{ node, reason: 'zod 4.2 and later check and advertise schemas otherwise than the zod 4 that is in use' }]
    : [];
}

/** A schema that cannot be traced may be any of its package's, so none of those can safely move. */
function unseenSchemas(
  project: Project,
  sites: readonly SchemaSite[],
  groups: readonly Group[],
): Map<Package | undefined, Doubt> {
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
  if (!paths.every(isTestFile)) return false;
  const providers = paths.map((path) => zodProviderOf(project, path));
  const shipped = (path: string): boolean => !isTestFile(path) && providers.includes(zodProviderOf(project, path));
  const registers = project.files.some((file) => shipped(file.path) && schemaSitesIn(file, v1).length > 0);
  return !registers && zodImporters(project)[3].some(shipped);
}
