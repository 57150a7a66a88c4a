import { parse } from 'jsonc-parser';
import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { isComponent } from '../../kit/js/project/components.js';
import { declarerOf, declares, manifestLine } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { perProject } from '../../kit/js/syntax/source-file.js';
import { lazily } from '../../kit/lazily.js';
import type { Dependency, Package } from '../../kit/migration.js';
import { isZodSpecifier } from '../../mcp/registration.js';
import { EXT_APPS, V1 } from '../../mcp/targets.js';
import { CONVERTER, isBelow, ZOD, ZOD_V3, zodImporters, zodProviderOf } from './versions.js';

// What a package's manifest and files say about raising its zod, whatever its schemas are like.

/** Why a package's `zod` has to stay at 3. */
export interface Pin {
  readonly file: string;
  readonly line: number;
  readonly reason: string;
}

/** For repositories with no lockfile to tell: common packages, and the release from which they accept zod 4. */
const ACCEPTS_ZOD_4: readonly (readonly [RegExp, string])[] = [
  [/^openai$/, '6.0.0'],
  [/^ai$/, '5.0.0'],
  [/^@ai-sdk\//, '2.0.0'],
];

export function zod3PinOf(project: Project, member: Package): Pin | undefined {
  const peer = member.dependencies.find(needsZod3);
  if (peer) {
    const reason = `\`${peer.name}\` ${peer.peers ? 'accepts' : 'may accept'} only zod 3`;
    return { file: member.manifest, line: manifestLine(project, member, peer.name), reason };
  }
  const own = (path: string): boolean => zodProviderOf(project, path) === member;
  const component = (path: string): boolean =>
    isComponent(path) && /from\s*['"]zod['"]/.test(project.tree.read(path) ?? '');
  const stuck =
    zodImporters(project)[3].find((path) => own(path) && !canBeRedirected(project, path)) ??
    project.tree.paths.find((path) => component(path) && own(path));
  return stuck ? { file: stuck, line: 1, reason: `\`${stuck}\` imports zod 3 and is left as it is` } : undefined;
}

function needsZod3({ name, aliasOf, peers, version }: Dependency): boolean {
  if ([ZOD, CONVERTER, V1, EXT_APPS].includes(aliasOf ?? name)) return false;
  if (peers?.zod !== undefined) return validRange(peers.zod) !== null && !intersects(peers.zod, '^4.2.0');
  if (peers) return false;
  const floor = ACCEPTS_ZOD_4.find(([names]) => names.test(name))?.[1];
  return floor ? isBelow(version ?? floor, floor) : /\bzod\b/.test(name);
}

function canBeRedirected(project: Project, path: string): boolean {
  const specifiers = project.graph.specifiersOf(path).filter(isZodSpecifier);
  if (specifiers.every((specifier) => specifier === ZOD_V3)) return true;
  if (project.held.has(path) || specifiers.some((specifier) => specifier.startsWith('zod/lib'))) return false;
  // Build output is made again from its sources; generated code that the sources import is not.
  if (project.tree.locked(path)) return [...project.graph.withImporters([path])].every(project.tree.locked);
  return project.file(path) !== undefined;
}

/** Whether an override gives every installed package, the new SDK among them, one zod. */
const isOverridden = (project: Project, member: Package): boolean =>
  project.packagesAbove(member.manifest).some(overridesZod(project));

const overridesZod = perProject((project) =>
  lazily(({ manifest }: Package): boolean => {
    const { overrides, resolutions, pnpm } = parse(project.tree.read(manifest) ?? '') ?? {};
    const workspace = project.tree.read(manifest.replace(/package\.json$/, 'pnpm-workspace.yaml')) ?? '';
    const listed = [overrides, resolutions, pnpm?.overrides].some((map) => map?.[ZOD] !== undefined);
    return listed || /^overrides:\s*\n(?:[ \t].*\s*\n)*?[ \t]+['"]?zod['"]?:/m.test(workspace);
  }),
);

/** Why a package needs zod 4 even if none of its schemas does. */
export function whyZod4IsNeeded(project: Project, member: Package): string | undefined {
  const raisesApps = project.dependencyChanges.some(
    ({ name, manifest }) => name === EXT_APPS && zodProviderOf(project, manifest) === member,
  );
  if (raisesApps) return 'ext-apps 2 needs zod 4';
  return declares(member, V1) && isOverridden(project, member)
    ? 'v2 needs zod 4, and an override decides which zod it gets'
    : undefined;
}

/** The packages whose zod changes when this one's does: through a catalog, an override or a declaration above. */
export function packagesSharingZod(project: Project, member: Package): Package[] {
  const catalogOf = ({ manifest }: Package): string | undefined =>
    /"zod"\s*:\s*"catalog:([^"]*)"/.exec(project.tree.read(manifest) ?? '')?.[1];
  const declarer = (other: Package): Package | undefined => declarerOf(project, other.manifest, ZOD);
  const [catalog, overridden] = [catalogOf(member), isOverridden(project, member)];
  return project.packages.filter(
    (other) =>
      (catalog !== undefined && catalogOf(other) === catalog) ||
      (other.dir.startsWith(member.dir) &&
        declarer(other) === member &&
        zodProviderOf(project, other.manifest) === other) ||
      (overridden && declares(other, ZOD) && isOverridden(project, other)),
  );
}
