import type { Value } from '../../kit/js/analysis/flow/values.js';
import type { Project } from '../../kit/js/project/project.js';
import { rootOf } from '../../kit/js/syntax/chains.js';
import {
  CALLS,
  type Call,
  closest,
  is,
  isMember,
  keyOf,
  type Node,
  unwrap,
  userOf,
  valueAt,
  within,
} from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { functionOf, isInside } from '../../kit/js/syntax/statements.js';
import { bindingOf, variableOf } from '../../kit/js/syntax/variables.js';
import type { Entry } from '../entries/find.js';
import { fileAndLineOf, noRoute } from '../entries/refusal.js';
import { outerNamesIn } from '../syntax/bindings.js';
import type { RouteFunction } from './route-functions.js';
import type { TransportOptions } from './transport-options.js';

/** Where the fork gets the request's body. It tells the protocols apart, and a Node request can be read only once. */
export interface BodySource {
  /** The parsed body that the route passes to the transport. */
  readonly parsed?: Node;
  /**
   * Set when the fork gets the body first and passes it on to the old path: from the stream, or by the route's own
   * expression, which must not run twice.
   */
  readonly reads?: 'stream' | 'expression';
}

const PARSES_ALWAYS = /^(fastify|next|@vercel\/node|koa-body(parser)?|@koa\/bodyparser)$/;

/** Whether the repository mounts a JSON parser, or uses a framework that comes with one. */
function parsesJson(project: Project): boolean {
  const isParser = (value: Value): boolean =>
    value.kind === 'external' &&
    (/^createMcp(Express|Fastify)App$/.test(value.path) ||
      (value.path === 'json' && /^(express|body-parser)$/.test(value.specifier)));
  const mountsParser = (call: Call): boolean =>
    call.arguments.length < 2 && project.flow.sources(call.callee).some(isParser);
  return project.parsed.some(
    (file) =>
      project.graph.specifiersOf(file.path).some((name) => PARSES_ALWAYS.test(name)) ||
      file.find('CallExpression').some(mountsParser),
  );
}

const hasEffects = (node: Node): boolean => within(node, ...CALLS, 'AwaitExpression').length > 0;

export function bodySourceOf(
  entry: Entry,
  { handles }: RouteFunction,
  handle: Call,
  options: TransportOptions,
): BodySource {
  const [first, second, third] = handle.arguments;
  const file = fileOf(handle);
  const parsed = entry.kind === 'web' ? valueAt(second, 'parsedBody') : undefined;
  const repeated = [first, entry.kind === 'web' ? parsed : second].find((node) => node && hasEffects(node));
  if (repeated) throw noRoute(`${fileAndLineOf(repeated)} would have to run twice`);
  if (entry.kind === 'web') return { parsed };
  const inHelpers = entry.handles.filter((call) => !handles.includes(call) && isCalledFromRoute(call, handle));
  if (third && hasEffects(third)) {
    const other = handles.find(({ arguments: [, , body] }) => !body || file.textOf(body) !== file.textOf(third));
    if (other || inHelpers.length > 0)
      throw noRoute(`The route reads the body in several ways (${fileAndLineOf(other ?? third)})`);
    return { parsed: third, reads: 'expression' };
  }
  const isProperty = third !== undefined && isMember(unwrap(third)) && keyOf(unwrap(third)) === 'body';
  // `req.body` is undefined unless some middleware has filled it.
  const filled = !isProperty || parsesJson(file.project);
  if (third && filled) return { parsed: third };
  const other = handles.find((call) => call.arguments.length !== handle.arguments.length);
  if (other) throw noRoute(`${fileAndLineOf(other)} reads the body only after the session has been looked up`);
  if (options.limitsBody) throw noRoute('The transport reads the body itself, under a size limit of its own');
  if (inHelpers.some((call) => call.arguments.length < 3 && functionOf(call) !== functionOf(handle)))
    throw noRoute('Another function hands the same request to the transport, and would find its body read');
  return { parsed: third, reads: 'stream' };
}

function isCalledFromRoute(call: Call, handle: Call): boolean {
  const [fn, route] = [functionOf(call), functionOf(handle)];
  const callers = fn ? fileOf(call).project.flow.facts.callersOf(fn) : [];
  return route !== undefined && callers.some(({ site }) => isInside(site, [route]));
}

/**
 * The expression that a web route returns for a transport's response: the call, or something wrapped around it that
 * 2026 responses must get too. Undefined when later statements work on the response.
 */
export function returnedResponseOf(handle: Call): Node | undefined {
  if (isReturnedAsItIs(handle)) return handle;
  const fn = functionOf(handle);
  const returned = closest(handle, 'ReturnStatement');
  const arrowValue = is(fn?.body, 'BlockStatement') ? undefined : fn?.body;
  const value = returned && functionOf(returned) === fn ? returned.argument : arrowValue;
  const transport = bindingOf(rootOf(handle));
  const needsTransport = (use: Node): boolean =>
    !isInside(use, [handle]) && transport !== undefined && bindingOf(use) === transport;
  return !value || outerNamesIn([value]).some(needsTransport) ? undefined : value;
}

function isReturnedAsItIs(node: Node): boolean {
  const user = userOf(node);
  if (is(user, 'AwaitExpression') || (is(user, 'ConditionalExpression') && user.test !== node))
    return isReturnedAsItIs(user);
  const id = bindingOf(variableOf(user));
  return id ? referencesTo(id).every(isReturnedAsItIs) : is(user, 'ReturnStatement', 'ArrowFunctionExpression');
}
