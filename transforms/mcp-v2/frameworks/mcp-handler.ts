import { sourcesOf, stringHeldBy } from '../../kit/js/analysis/origins.js';
import type { Project } from '../../kit/js/project/project.js';
import { packageNameOf } from '../../kit/js/project/resolve.js';
import { namesTakenBy } from '../../kit/js/rewrite/imports/picks.js';
import { moduleUsesOf } from '../../kit/js/rewrite/imports/statements.js';
import { type Call, hasSpread, is, isUndefined, keyOf, type Node, unwrap } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isHandlerMaker } from '../../mcp/library.js';
import { majorOf } from './needs.js';
import { MCP_HANDLER } from './table.js';

// 1.x takes `(setUp, serverOptions, config)`, and serves one path. 2.x takes `(setUp, options)`, and serves any.

/** What the config may hold besides `verboseLogs`, which 2.x keeps. These only say where and whether to serve. */
const ROUTING =
  /^(basePath|(streamableHttp|sse|sseMessage)Endpoint|disableSse|redisUrl|maxDuration|sessionIdGenerator)$/;

/** The calls of 1.x's `createMcpHandler`. */
export function handlerCallsIn({ project, path, calls }: SourceFile): Call[] {
  const dependency = project.dependencyOf(path, MCP_HANDLER);
  return dependency && majorOf(dependency) === 1
    ? calls.filter(({ callee }) => sourcesOf(callee).some(isHandlerMaker))
    : [];
}

/** An argument's properties. Undefined where they are not all written out in the call. */
export function propertiesAt(call: Call, index: number): Node[] | undefined {
  const argument = call.arguments[index];
  if (!argument || isUndefined(argument)) return [];
  const object = unwrap(argument);
  return is(object, 'ObjectExpression') && object.properties.every(keyOf) ? object.properties : undefined;
}

function settingOf(call: Call, key: string): Node | undefined {
  const property = propertiesAt(call, 2)?.find((item) => keyOf(item) === key);
  return is(property, 'ObjectProperty') && !isUndefined(property.value) ? property.value : undefined;
}

/** The one path at which 1.x serves Streamable HTTP. */
export function endpointOf(call: Call): string | undefined {
  const [base, own] = [settingOf(call, 'basePath'), settingOf(call, 'streamableHttpEndpoint')];
  if (base) return stringHeldBy(base)?.replace(/\/?$/, '/mcp');
  return own ? stringHeldBy(own) : '/mcp';
}

/** The path that Next.js gives a route's file, where that is a single one. */
export function routeOf(call: Call): string | undefined {
  const folders = /(?:^|\/)app(\/.+)\/route\.[jt]sx?$/.exec(fileOf(call).path)?.[1];
  return folders?.includes('[') ? undefined : folders?.replace(/\/\([^/]*\)/g, '');
}

function mayServeSse(call: Call): boolean {
  const disabled = settingOf(call, 'disableSse');
  if ((is(disabled, 'BooleanLiteral') && disabled.value) || routeOf(call) === endpointOf(call)) return false;
  // SSE fails without Redis, whose address comes from the environment only when there is no config at all.
  const config = call.arguments[2];
  return !config || isUndefined(config) || settingOf(call, 'redisUrl') !== undefined;
}

function obstacleAt(call: Call): string | undefined {
  const config = hasSpread(call) ? undefined : propertiesAt(call, 2);
  if (!config || endpointOf(call) === undefined) return 'its config is not written out in the call';
  const other = config.map(keyOf).find((key = '') => key !== 'verboseLogs' && !ROUTING.test(key));
  if (other) return `2.x has \`${other}\` in another form, or not at all`;
  return mayServeSse(call)
    ? 'this route may serve SSE, which 2.x does not. If no client uses SSE, set `disableSse: true` and run the migration again'
    : undefined;
}

/** Why 2.x cannot take the place of 1.x in these files without a change that callers see. */
export function handlerObstacle(project: Project, importers: readonly string[]): string | undefined {
  const files = importers.flatMap((path) => project.file(path) ?? []);
  const unread = importers.filter((path) => !project.file(path) && project.tree.locked(path) !== 'generated');
  if (unread.length > 0) return 'a file that imports it cannot be edited';
  const calls = project.files.flatMap(handlerCallsIn).filter((call) => {
    const paths = project.graph.withImports([fileOf(call).path]);
    return importers.some((path) => paths.has(path));
  });
  const imported = files
    .flatMap(moduleUsesOf)
    .filter(({ specifier }) => packageNameOf(specifier) === MCP_HANDLER)
    .some((use) => namesTakenBy(use)?.some(({ name }) => name === 'createMcpHandler') ?? true);
  if (imported && calls.length === 0) return 'no call of `createMcpHandler` was found to change';
  return calls.map(obstacleAt).find(Boolean);
}
