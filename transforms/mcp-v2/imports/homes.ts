import lt from 'semver/functions/lt.js';
import { ownerOf } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { type Home, importsOf } from '../../kit/js/rewrite/imports/editor.js';
import type { Router } from '../../kit/js/rewrite/imports/route.js';
import { append } from '../../kit/js/syntax/nodes.js';
import type { Space } from '../../kit/js/syntax/scope.js';
import { perFile, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile, type Package } from '../../kit/migration.js';
import { SCOPE, V1, V1_SPECIFIER } from '../../mcp/targets.js';
import { isPartOfMock } from '../doubles/mocks.js';
import { authRoute } from '../oauth/legacy-auth.js';
import table from '../tables/routes.json' with { type: 'json' };

export type Side = 'client' | 'server';

const ROUTES = new Map(
  Object.entries(table).map(([module, names]) => [module, new Map<string, string | null>(Object.entries(names))]),
);
const SHORT_PATHS = new Map([
  ['validation/ajv', 'validation/ajv-provider'],
  ['validation/cfworker', 'validation/cfworker-provider'],
]);

/** The v1 module that a specifier names, such as `server/mcp`. */
export function moduleOf(specifier: string): string {
  const path = specifier.replace(V1_SPECIFIER, '').replace(/^dist\/((esm|cjs)\/)?|(\.d)?\.[jt]s$/g, '');
  return ROUTES.has(`${path}/index`) ? `${path}/index` : (SHORT_PATHS.get(path) ?? path);
}

export const routerFor = (file: SourceFile): Router => ({
  specifiers: V1_SPECIFIER,
  homeOf: (specifier, name) => homeOf(file, specifier, name),
  exportsOf: (specifier) => [...(ROUTES.get(moduleOf(specifier))?.keys() ?? [])],
  skips: (use) => isPartOfMock(file, use),
});

/** Undefined where v2 has nothing in a name's place. */
export function homeOf(file: SourceFile, specifier: string, name: string): Home | undefined {
  if (name === 'RequestHandlerExtra')
    return { specifier: SCOPE + sideOf(file), name: contextTypeOf(file), typeOnly: true };
  const module = moduleOf(specifier);
  const own = ROUTES.get(module)?.get(resultOnlyName(file, name) ?? name);
  // Early releases exported some names from other modules than the last one does.
  const listed =
    own !== undefined || module.startsWith('examples')
      ? own
      : [...ROUTES.values()].map((names) => names.get(name)).find(Boolean);
  const route = listed && module.startsWith('server/auth/') ? authRoute(file, name, listed) : listed;
  if (!route) return undefined;
  const [home = '', renamed = resultOnlyName(file, name) ?? name] = route.replace(/^type /, '').split(' ');
  // `Protocol` has private members, so the client's and the server's are different types.
  const side = name === 'Protocol' ? packageSideOf(file) : sideOf(file);
  return { specifier: SCOPE + home.replace('either', side), name: renamed, typeOnly: route.startsWith('type ') };
}

/** Up to 1.24 these meant results alone; later, and in v2, they include errors. */
function resultOnlyName(file: SourceFile, name: string): string | undefined {
  const version = /^JSONRPCResponse(Schema)?$/.test(name)
    ? file.project.dependencyOf(file.path, V1)?.version
    : undefined;
  return version && lt(version, '1.25.0') ? name.replace('Response', 'ResultResponse') : undefined;
}

function contextTypeOf(file: SourceFile): string {
  if (sideOf(file) === 'client') return 'ClientContext';
  return /RequestHandlerExtra<\s*ClientRequest/.test(file.text) ? 'BaseContext' : 'ServerContext';
}

/** Clients import the OAuth errors and `AuthInfo` from under `server/` too, so those say nothing of the side. */
function sideAmong(specifiers: readonly string[]): Side | undefined {
  const uses = (pattern: RegExp): boolean => specifiers.some((specifier) => pattern.test(specifier));
  if (
    uses(
      /^@modelcontextprotocol\/(sdk\/(dist\/\w+\/)?|ext-apps\/)?(server(?!\/auth\/(errors|types)|\/zod-)|node|express)/,
    )
  )
    return 'server';
  return uses(/^@modelcontextprotocol\/((sdk\/(dist\/\w+\/)?)?client|ext-apps)/) ? 'client' : undefined;
}

/** Tests often start a peer of the other side, so they count only where the shipped code says nothing. */
function sideAmongFiles(project: Project, paths: readonly string[]): Side | undefined {
  const among = (some: readonly string[]): Side | undefined =>
    sideAmong(some.flatMap((path) => project.graph.specifiersOf(path)));
  return among(paths.filter((path) => !isTestFile(path))) ?? among(paths);
}

const packageSides = perProject((project) => {
  const paths = new Map<Package | undefined, string[]>();
  for (const path of project.mentioning) append(paths, ownerOf(project, path), path);
  const overall = sideAmongFiles(project, [...project.mentioning]);
  return new Map([...paths].map(([owner, own]) => [owner, sideAmongFiles(project, own) ?? overall]));
});

const packageSideOf = ({ project, path }: SourceFile): Side =>
  packageSides(project).get(ownerOf(project, path)) ?? 'server';

/**
 * The package for names that `client` and `server` both export: the one that the file already uses, else `client` if
 * client code imports the file, else its package's.
 */
export const sideOf = perFile((file): Side => {
  if (/RequestHandlerExtra<\s*ServerRequest/.test(file.text)) return 'server';
  const { graph } = file.project;
  const isClient = (path: string): boolean =>
    !isTestFile(path) &&
    ownerOf(file.project, path) === ownerOf(file.project, file.path) &&
    sideAmong(graph.specifiersOf(path)) === 'client';
  return (
    sideAmong(graph.specifiersOf(file.path)) ??
    ([...graph.withImporters([file.path])].some(isClient) ? 'client' : packageSideOf(file))
  );
});

/** The local name of something that `client` and `server` both export, imported if need be. */
export function sharedName(file: SourceFile, name: string, space: Space = 'value'): string {
  return importsOf(file).name(SCOPE + sideOf(file), name, space);
}

/** The local name of the type of a handler's context, imported if need be. */
export const contextTypeName = (file: SourceFile): string => sharedName(file, contextTypeOf(file), 'type');
