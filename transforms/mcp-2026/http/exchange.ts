import type { Value } from '../../kit/flow/values.js';
import type { Project } from '../../kit/project.js';
import { referencesTo } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import { type Call, closest, is, isMember, keyOf, type Node, unwrap, userOf, valueAt } from '../../kit/syntax.js';
import { bindingOf, freeIn, functionOf, isInside, rootOf } from '../code/blocks.js';
import type { Entry } from '../entries.js';
import { noRoute, placeOf } from '../refusal.js';
import type { Host } from './hosts.js';
import type { Options } from './options.js';

/** Where the fork gets the request's body. It tells the protocols apart, and a Node request can be read only once. */
export interface BodySource {
  /** The parsed body that the route passes to the transport. */
  readonly parsed?: Node;
  /** Whether the fork must read the body itself, and pass it on to the old path. */
  readonly reads: boolean;
}

const PARSES_ALWAYS = /^(fastify|next|@vercel\/node|koa-body(parser)?|@koa\/bodyparser)$/;

/** Whether the repository mounts a JSON parser, or uses a framework that comes with one. */
function parsesJson(project: Project): boolean {
  const isParser = (value: Value): boolean =>
    value.kind === 'external' &&
    (/^createMcp(Express|Fastify)App$/.test(value.path) ||
      (value.path === 'json' && /^(express|body-parser)$/.test(value.specifier)));
  return (
    project.parsed.some(({ path }) => project.graph.specifiersOf(path).some((name) => PARSES_ALWAYS.test(name))) ||
    project.parsed.some((file) =>
      file
        .find('CallExpression')
        .some(({ callee, arguments: given }) => given.length < 2 && project.flow.sources(callee).some(isParser)),
    )
  );
}

export function bodySourceOf(entry: Entry, { handles }: Host, handle: Call, options: Options): BodySource {
  const [, second, third] = handle.arguments;
  if (entry.kind === 'web') return { parsed: valueAt(second, 'parsedBody'), reads: false };
  const { project } = fileOf(handle);
  const isProperty = third !== undefined && isMember(unwrap(third)) && keyOf(unwrap(third)) === 'body';
  // `req.body` is undefined unless some middleware has filled it.
  const filled = !isProperty || parsesJson(project);
  if (third && filled) return { parsed: third, reads: false };
  const other = handles.find((call) => call.arguments.length !== handle.arguments.length);
  if (other) throw noRoute(`${placeOf(other)} reads the body only after the session has been looked up`);
  if (options.limitsBody) throw noRoute('The transport reads the body itself, under a size limit of its own');
  if (
    entry.handles.some(
      (call) =>
        call.arguments.length < 3 &&
        !handles.includes(call) &&
        functionOf(call) !== functionOf(handle) &&
        isFollowed(call, handle),
    )
  )
    throw noRoute('Another function hands the same request to the transport, and would find its body read');
  return { parsed: third, reads: true };
}

function isFollowed(call: Call, handle: Call): boolean {
  const [fn, host] = [functionOf(call), functionOf(handle)];
  const callers = fn ? fileOf(call).project.flow.facts.callersOf(fn) : [];
  return host !== undefined && callers.some(({ site }) => isInside(site, [host]));
}

/**
 * The expression that a web route returns for a transport's response: the call, or something wrapped around it that
 * 2026 responses must get too.
 */
export function returnOf(handle: Call): Node {
  const user = userOf(handle);
  const holder = is(user, 'AwaitExpression') ? userOf(user) : user;
  const id = is(holder, 'VariableDeclarator') ? bindingOf(holder.id) : undefined;
  if (id && referencesTo(id).every((use) => is(userOf(use), 'ReturnStatement'))) return handle;
  const fn = functionOf(handle);
  const returned = closest(handle, 'ReturnStatement');
  const value =
    returned && functionOf(returned) === fn ? returned.argument : is(fn?.body, 'BlockStatement') ? undefined : fn?.body;
  const transport = bindingOf(rootOf(handle));
  const needsTransport = (use: Node): boolean =>
    !isInside(use, [handle]) && transport !== undefined && bindingOf(use) === transport;
  if (!value || freeIn([value]).some(needsTransport))
    throw noRoute(
      `The route works on the response of ${placeOf(handle)} before it returns it, which 2026 requests would pass by`,
    );
  return value;
}
