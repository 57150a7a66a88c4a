import type { Tree } from '../../../../transforms/kit/migration.js';
import { type JsonObject, objectAt, stringsAt } from '../../json.js';
import { fileIn } from '../../paths.js';
import { readSettings } from '../catalogs.js';
import { type Operator, readNpmrc } from './operator.js';
import { foreignRegistry, isConfigured, vetPath, vetRange } from './vet.js';

/** Settings that decide what is resolved and how it is laid out. None names a program, a host or a folder. */
const PLAIN = new Set(
  `autoInstallPeers dedupeDirectDeps dedupeInjectedDeps dedupePeerDependents dedupePeers excludeLinksFromLockfile hoist
  hoistPattern hoistWorkspacePackages injectWorkspacePackages installLinks installStrategy legacyPeerDeps
  linkWorkspacePackages lockfileIncludeTarballUrl minReleaseAge minimumReleaseAge minimumReleaseAgeExclude
  peersSuffixMaxLength preferWorkspacePackages publicHoistPattern resolutionMode resolvePeersFromWorkspaceRoot
  shamefullyHoist strictPeerDependencies strictPeerDeps allowNonAppliedPatches allowUnusedPatches
  ignoredOptionalDependencies peerDependencyRules onlyBuiltDependencies neverBuiltDependencies force compressionLevel
  enableTransparentWorkspaces npmMinimalAgeGate npmPreapprovedPackages`.split(/\s+/),
);
/** Settings that hold ranges, which are vetted like a manifest's. */
const RANGES = new Set(['catalog', 'catalogs', 'overrides', 'packageExtensions']);

/** The harmless part of a repository's pnpm or Yarn settings. Adds the folders that they link to to `links`. */
export function vettedSettings(file: string, dir: string, settings: JsonObject, links: Set<string>): JsonObject {
  return Object.fromEntries(
    Object.entries(settings).filter(([key, value]) => {
      // Managers expand `${VAR}` in their settings, and the environment holds the registry's token.
      if (JSON.stringify(value)?.includes('${')) return false;
      if (RANGES.has(key)) for (const link of vetRange(file, dir, key, value)) links.add(link);
      if (key === 'patchedDependencies') for (const patch of Object.values(stringsAt(value))) vetPath(file, dir, patch);
      return PLAIN.has(key) || RANGES.has(key) || key === 'patchedDependencies';
    }),
  );
}

export function vettedNpmrc(text: string): string {
  return Object.entries(readNpmrc(text))
    .filter(([key]) => PLAIN.has(key.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())))
    .flatMap(([key, value]) => (Array.isArray(value) ? value.map((item) => `${key}[]=${item}`) : `${key}=${value}`))
    .filter((line) => /^[\w[\]-]+=[\w*@/!.-]*$/.test(line))
    .join('\n');
}

/**
 * Refuses a project that expects packages from a registry that the operator has not configured: the same names on the
 * public registry may be anyone's. `uses` tells whether the project has a package of a scope.
 */
export function vetRegistries(tree: Tree, dir: string, operator: Operator, uses: (scope: string) => boolean): void {
  const [npmrc, yarnrc, berry, pnpm, bunfig] = [
    fileIn(dir, '.npmrc'),
    fileIn(dir, '.yarnrc'),
    fileIn(dir, '.yarnrc.yml'),
    fileIn(dir, 'pnpm-workspace.yaml'),
    fileIn(dir, 'bunfig.toml'),
  ];
  const check = (file: string, scope: string | undefined, url: unknown): void => {
    if (typeof url !== 'string' || (scope && (!uses(scope) || scope in operator.scopes))) return;
    const isDefault = url.includes(new URL(operator.registry).host) || /\/\/registry\.(npmjs|yarnpkg)\./.test(url);
    if (!isConfigured(url, operator) || (scope && !isDefault)) throw foreignRegistry(file, url);
  };
  const keyed = /^[ \t]*["']?(?:(@[\w.-]+):)?registry["']?(?: *= *| +)(?:\{ *url *= *)?["']?([^\s"']+)/gm;
  for (const file of [npmrc, yarnrc, bunfig]) {
    for (const [, scope, url] of tree.read(file)?.matchAll(keyed) ?? []) check(file, scope, url);
  }
  const bunScopes = /^["']?@?([\w.-]+)["']? *= *(?:\{.*?url *= *)?["'](https?:[^"']+)/gm;
  const scopeTable = /^\[install\.scopes\]([^[]*)/m.exec(tree.read(bunfig) ?? '')?.[1] ?? '';
  for (const [, scope, url] of scopeTable.matchAll(bunScopes)) check(bunfig, `@${scope}`, url);

  const berrySettings = readSettings(tree, berry);
  check(berry, undefined, berrySettings.npmRegistryServer);
  for (const [scope, settings] of Object.entries(objectAt(berrySettings, 'npmScopes'))) {
    check(berry, `@${scope}`, objectAt(settings).npmRegistryServer);
  }
  const pnpmSettings = readSettings(tree, pnpm);
  for (const [scope, url] of Object.entries({
    default: pnpmSettings.registry,
    ...objectAt(pnpmSettings, 'registries'),
  })) {
    check(pnpm, scope === 'default' ? undefined : scope, url);
  }
}
