import type { Flow } from '../kit/js/analysis/flow/flow.js';
import type { External, Handoff, Library, Value } from '../kit/js/analysis/flow/values.js';
import { type Call, is, isCall, type Node, unwrap } from '../kit/js/syntax/nodes.js';
import { fileOf } from '../kit/js/syntax/source-file.js';
import { argumentRoles } from './registration.js';
import { SCOPE, V1 } from './targets.js';

export const MCP = 'mcp';
export const CONTEXT = 'RequestHandlerExtra#';
/** A callback's first parameter, where it cannot be told whether the tool has a schema. */
export const ARGUMENTS_OR_CONTEXT = 'ArgumentsOrContext#';

const SAME_AS: readonly (readonly [RegExp, string])[] = [
  [/^(Server|Client|Base)Context#$/, CONTEXT],
  [/^McpServer#\.server$/, 'Server#'],
  [/^(McpServer|Server|Client)\.prototype$/, '$1#'],
  [/^(McpServer#\.(tool|registerTool)|registerAppTool)\(\)$/, 'RegisteredTool#'],
  [/^McpServer#\.(prompt|registerPrompt)\(\)$/, 'RegisteredPrompt#'],
  [/^McpServer#\._registered(Tool|Prompt)s(\[\]|\.[^.()]+)$/, 'Registered$1#'],
  [/^McpServer#\.(resource|registerResource)\(\)$/, 'RegisteredResource#'],
  [/^InMemoryTransport\.createLinkedPair\(\)\[\]$/, 'InMemoryTransport#'],
  [/^useApp\(\)\.app$/, 'App#'],
  [/^RequestHandlerExtra#\.requestInfo$/, 'RequestInfo#'],
];

/** Both majors and ext-apps, so that rules about lasting hazards also read code that has moved. */
export const mcpLibrary: Library = {
  name: MCP,
  specifiers: /^@modelcontextprotocol\/(sdk|client|server|server-legacy|core|node|express|hono|fastify|ext-apps)(\/|$)/,
  canonical: (path) => SAME_AS.reduce((current, [pattern, name]) => current.replace(pattern, name), path),
  isData: /^Arguments/,
  isObject: (path) => /^((Mcp)?Server|Client|App|RequestHandlerExtra|Registered\w+|\w+Transport)#$/.test(path),
  takesCallbacks:
    /^(tool|prompt|resource|register(Tool|Prompt|Resource)|update|set(Request|Notification)Handler|fallbackRequestHandler|handler|callback|readCallback|on[a-z]+|createMcpHandler)$/,
  parameter,
  isHost: (callee) => isHandlerMaker(callee),
  hosted,
  returnsArgument: ({ specifier, path }) => specifier.startsWith('@sentry/') && path === 'wrapMcpServerWithSentry',
};

/** Whether a value is mcp-handler's `createMcpHandler`. */
export const isHandlerMaker = (value: Value): boolean =>
  value.kind === 'external' && /^mcp-handler(\/|$)/.test(value.specifier) && value.path === 'createMcpHandler';

/** mcp-handler makes the server, of the major that goes with its own. */
function hosted(handoff: Handoff, index: number, flow: Flow): Pick<External, 'specifier' | 'path'> | undefined {
  const { target, call, argument, key } = handoff;
  if (!call || argument !== 0 || index !== 0 || key !== undefined || !isHandlerMaker(target)) return undefined;
  const isOld = /^[01]\./.test(flow.project.dependencyOf(fileOf(call).path, 'mcp-handler')?.version ?? '');
  return { specifier: isOld ? `${V1}/server/mcp.js` : `${SCOPE}server`, path: 'McpServer#' };
}

function parameter(handoff: Handoff, index: number, flow: Flow): string | undefined {
  const { target, call, argument, key } = handoff;
  const contextAt = (position: number): string => (index === position ? CONTEXT : 'Arguments#');
  if (!call && /^Registered\w+#\.(handler|callback)$/.test(target.path))
    return index === 0 ? ARGUMENTS_OR_CONTEXT : contextAt(1);
  if (/^RegisteredResource\w*#\.(readCallback|update)$/.test(target.path) && (!call || key === 'callback')) {
    const registration = isCall(target.origin) ? target.origin : undefined;
    return contextAt(index === 2 || target.path.includes('Template') || isTemplated(flow, registration) ? 2 : 1);
  }
  if (!call) return /^(App|AppBridge)#\.on|#\.fallbackRequestHandler$/.test(target.path) ? contextAt(1) : undefined;
  if (target.path === 'useApp') return key === 'onAppCreated' ? 'App#' : undefined;
  if (target.path === 'ResourceTemplate') return key === 'list' ? contextAt(0) : undefined;
  if (/^Registered(Tool|Prompt)#\.update$/.test(target.path)) return key === 'callback' ? contextAt(1) : undefined;
  if (key !== undefined || argument !== call.arguments.length - 1) return undefined;

  const [, method = ''] = /^(?:(?:McpServer|Server|Client|Protocol)#\.)?(\w+)$/.exec(target.path) ?? [];
  if (method === 'setRequestHandler' || method === 'registerAppResource') return contextAt(1);
  if (method === 'resource' || method === 'registerResource')
    return contextAt(index === 2 || isTemplated(flow, call) ? 2 : 1);
  if (!/^(tool|prompt|register(App)?Tool|registerPrompt)$/.test(method)) return undefined;
  if (index > 0) return contextAt(1);
  const config = call.arguments.at(-2);
  const hasSchema = method.startsWith('register')
    ? config && configHasSchema(flow, config)
    : argumentRoles(call)?.includes('shape');
  if (hasSchema === undefined) return ARGUMENTS_OR_CONTEXT;
  return hasSchema ? 'Arguments#' : CONTEXT;
}

function isTemplated(flow: Flow, registration: Call | undefined): boolean {
  const uri = registration?.arguments[1];
  return uri !== undefined && flow.externals(uri, MCP).some(({ path }) => path === 'ResourceTemplate#');
}

/** Undefined where some of the configs that reach the call may lack a schema. */
function configHasSchema(flow: Flow, config: Node): boolean | undefined {
  const configs = flow.sources(config).filter(({ kind }) => kind !== 'described');
  const schemas = configs.map((value) => [
    ...flow.member([value], 'inputSchema'),
    ...flow.member([value], 'argsSchema'),
  ]);
  if (schemas.length > 0 && schemas.every((found) => found.length === 0)) return false;
  const inline = is(unwrap(config), 'ObjectExpression') || configs.length === 1;
  return inline && schemas.flat().every(({ kind }) => kind !== 'unknown' && kind !== 'described') ? true : undefined;
}
