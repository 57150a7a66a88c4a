import type { Tree } from '../../../../transforms/kit/migration.js';
import { type JsonObject, objectAt, readJsonOrYaml, stringsAt } from '../../json.js';
import { dirOf, fileIn } from '../../paths.js';
import { type OperatorSettings, readNpmrc } from './operator-settings.js';
import { isConfigured, requireInsideRepository, requireSafeRange } from './safety.js';

/** Settings that decide what is resolved and how it is laid out. None names a program, a host or a folder. */
const PLAIN = new Set(
  `autoInstallPeers dedupeDirectDeps dedupeInjectedDeps dedupePeerDependents dedupePeers excludeLinksFromLockfile hoist
  hoistPattern hoistWorkspacePackages injectWorkspacePackages installLinks installStrategy legacyPeerDeps
  linkWorkspacePackages lockfileIncludeTarballUrl minReleaseAge minimumReleaseAge minimumReleaseAgeExclude
  peersSuffixMaxLength preferWorkspacePackages publicHoistPattern resolutionMode resolvePeersFromWorkspaceRoot
  shamefullyHoist strictPeerDependencies strictPeerDeps allowNonAppliedPatches allowUnusedPatches
  ignoredOptionalDependencies peerDependencyRules onlyBuiltDependencies neverBuiltDependencies force compressionLevel
  enableTransparentWorkspaces npmMinimalAgeGate npmPreapprovedPackages minReleaseAgeExclude trustPolicy
  trustPolicyExclude trustPolicyIgnoreAfter blockExoticSubdeps`.split(/\s+/),
);
/** Settings that hold ranges, which are checked like a manifest's. */
const RANGES = new Set(['catalog', 'catalogs', 'overrides', 'packageExtensions']);

/** The harmless part of a repository's pnpm or Yarn settings. Adds the folders that they link to to `links`. */
export function harmlessSettings(file: string, settings: JsonObject, links: Set<string>, pinnedBy = ''): JsonObject {
  const dir = dirOf(file);
  return Object.fromEntries(
    Object.entries(settings).filter(([key, value]) => {
      // Managers expand `${VAR}` in their settings, and the environment holds the registry's token.
      if (JSON.stringify(value)?.includes('${')) return false;
      if (RANGES.has(key)) for (const link of requireSafeRange(file, dir, key, value, pinnedBy)) links.add(link);
      if (key === 'patchedDependencies')
        for (const patch of Object.values(stringsAt(value))) requireInsideRepository(file, dir, patch);
      return PLAIN.has(key) || RANGES.has(key) || key === 'patchedDependencies';
    }),
  );
}

export function harmlessNpmrc(text: string): string {
  return Object.entries(readNpmrc(text))
    .filter(([key]) => PLAIN.has(key.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())))
    .flatMap(([key, value]) => (Array.isArray(value) ? value.map((item) => `${key}[]=${item}`) : `${key}=${value}`))
    .filter((line) => /^[\w[\]-]+=[\w*@/!.-]*$/.test(line))
    .join('\n');
}

/** Where a repository's settings expect a scope's packages, or all others, to come from. */
interface NamedRegistry {
  readonly file: string;
  readonly scope: string | undefined;
  readonly url: string;
}

/**
 * Whether the project needs a registry that the operator has not configured: the same names on the public registry may
 * be anyone's. `uses` tells whether the project has a package of a scope.
 */
export function isForeign(
  { scope, url }: NamedRegistry,
  operator: OperatorSettings,
  uses: (scope: string) => boolean,
): boolean {
  if (scope && (!uses(scope) || scope in operator.scopes)) return false;
  const isDefault = url.includes(new URL(operator.registry).host) || /\/\/registry\.(npmjs|yarnpkg)\./.test(url);
  return !isConfigured(url, operator) || (Boolean(scope) && !isDefault);
}

export function registriesNamedIn(tree: Tree, dir: string): NamedRegistry[] {
  const found: NamedRegistry[] = [];
  const add = (name: string, scope: string | undefined, url: unknown): void => {
    if (typeof url === 'string') found.push({ file: fileIn(dir, name), scope, url });
  };
  const keyed = /^[ \t]*["']?(?:(@[\w.-]+):)?registry["']?(?: *= *| +)(?:\{ *url *= *)?["']?([^\s"']+)/gm;
  for (const name of ['.npmrc', '.yarnrc', 'bunfig.toml']) {
    for (const [, scope, url] of tree.read(fileIn(dir, name))?.matchAll(keyed) ?? []) add(name, scope, url);
  }
  const bunScopes = /^["']?@?([\w.-]+)["']? *= *(?:\{.*?url *= *)?["'](https?:[^"']+)/gm;
  const scopeTable = /^\[install\.scopes\]([^[]*)/m.exec(tree.read(fileIn(dir, 'bunfig.toml')) ?? '')?.[1] ?? '';
  for (const [, scope, url] of scopeTable.matchAll(bunScopes)) add('bunfig.toml', `@${scope}`, url);

  const berry = readJsonOrYaml(tree, fileIn(dir, '.yarnrc.yml'));
  add('.yarnrc.yml', undefined, berry.npmRegistryServer);
  for (const [scope, settings] of Object.entries(objectAt(berry, 'npmScopes'))) {
    add('.yarnrc.yml', `@${scope}`, objectAt(settings).npmRegistryServer);
  }
  const pnpm = readJsonOrYaml(tree, fileIn(dir, 'pnpm-workspace.yaml'));
  for (const [scope, url] of Object.entries({ default: pnpm.registry, ...objectAt(pnpm, 'registries') })) {
    add('pnpm-workspace.yaml', scope === 'default' ? undefined : scope, url);
  }
  return found;
}
