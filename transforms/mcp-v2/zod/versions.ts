import { posix } from 'node:path';
import coerce from 'semver/functions/coerce.js';
import lt from 'semver/functions/lt.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import { declares, ownerOf } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { packageNameOf } from '../../kit/js/project/resolve.js';
import { isScript } from '../../kit/js/syntax/parse.js';
import { perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { lazily } from '../../kit/lazily.js';
import type { Dependency, Package } from '../../kit/migration.js';
import { isZodSpecifier } from '../../mcp/registration.js';
import { RELEASES, V1 } from '../../mcp/targets.js';

export type Major = 3 | 4;

export const ZOD = 'zod';
export const ZOD_V3 = 'zod/v3';
export const CONVERTER = 'zod-to-json-schema';
/** The first v1 release that could bring zod 4 with it. */
const V1_WITH_ZOD_4 = '1.23.0';
const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];
const HOISTED_ZOD =
  /(?:"node_modules\/zod": \{\s*"version": "|^"?zod@.*\r?\n\s+version:? "?|^ +(?:\/|"zod": \[")?zod@)(\d[\d.]*)/m;

/** The package whose zod a file gets, declared or brought by v1. */
export function zodProviderOf(project: Project, path: string): Package | undefined {
  const above = project.packagesAbove(path);
  return above.find((member) => declares(member, ZOD) || declares(member, V1)) ?? ownerOf(project, path);
}

/** The zod that came with v1, in a package that declares none. */
const broughtVersion = perProject((project) =>
  lazily(({ manifest }: Package): string | undefined => {
    const sdk = project.dependencyOf(manifest, V1)?.version;
    if (sdk && isBelow(sdk, V1_WITH_ZOD_4)) return '3.23.8';
    const lockfile = LOCKFILES.map((name) => project.resolver.nearest(posix.dirname(manifest), name)).find(Boolean);
    return HOISTED_ZOD.exec(project.tree.read(lockfile ?? '') ?? '')?.[1];
  }),
);

/** Whether a file's v1 is from before it took either major, when its own schemas and its types were zod 3's. */
export const v1HadZod3 = ({ project, path }: SourceFile): boolean =>
  isBelow(project.dependencyOf(path, V1)?.version ?? V1_WITH_ZOD_4, V1_WITH_ZOD_4);

export const isLocked = (project: Project, { manifest }: Package): boolean =>
  [...LOCKFILES, 'bun.lockb'].some((name) => project.resolver.nearest(posix.dirname(manifest), name));

/** The zod that a package's code runs on today. With no lockfile, that is the newest that its range allows. */
export function installedVersion(project: Project, member: Package): string {
  const zod = project.dependencyOf(member.manifest, ZOD);
  if (zod && /^\^4\./.test(zod.range) && !isLocked(project, member)) return RELEASES.zod ?? '4.2.0';
  return zod?.version ?? broughtVersion(project)(member) ?? '4.2.0';
}

export const isBelow = (version: string, floor: string): boolean => lt(coerce(version) ?? floor, floor);

/** Whether the range or the lock lets a dependency be older than a version. */
export function allowsBelow({ range, version }: Dependency, floor: string): boolean {
  const lowest = validRange(range) ? minVersion(range)?.version : undefined;
  return [lowest, version].some((candidate) => candidate !== undefined && isBelow(candidate, floor));
}

const providesZod3 = perProject((project) =>
  lazily((member: Package) => isBelow(installedVersion(project, member), '4.0.0')),
);

/** The major that a specifier gives a file before the migration. */
export function majorOf(project: Project, path: string, specifier = ZOD): Major {
  if (/^zod\/(v4|mini)/.test(specifier)) return 4;
  const provider = zodProviderOf(project, path);
  return specifier === ZOD_V3 || (provider && providesZod3(project)(provider)) ? 3 : 4;
}

/** The major behind a specifier such as `zod4`, where the manifest makes it an alias of zod. */
export function aliasedMajor(project: Project, path: string, specifier: string): Major | undefined {
  const { aliasOf, version = '4.0.0' } = project.dependencyOf(path, packageNameOf(specifier)) ?? {};
  if (aliasOf !== ZOD) return undefined;
  return specifier.endsWith('/v3') || (isBelow(version, '4.0.0') && !specifier.endsWith('/v4')) ? 3 : 4;
}

/** The scripts that import each major, found without parsing them. */
export const zodImporters = perProject((project): Record<Major, string[]> => {
  const scripts = project.tree.paths.filter(isScript);
  const importing = (major: Major): string[] =>
    scripts.filter((path) =>
      project.graph.specifiersOf(path).some((name) => isZodSpecifier(name) && majorOf(project, path, name) === major),
    );
  return { 3: importing(3), 4: importing(4) };
});

/** The major of a schema that cannot be traced from a file: the only one that the file, or else its package, imports. */
export function assumedMajor(project: Project, path: string): Major {
  const provider = zodProviderOf(project, path);
  const isBeside = (other: string): boolean => zodProviderOf(project, other) === provider;
  for (const isNear of [(other: string) => other === path, isBeside]) {
    const [only, second] = ([3, 4] as const).filter((major) => zodImporters(project)[major].some(isNear));
    if (only && !second) return only;
  }
  return majorOf(project, path);
}
