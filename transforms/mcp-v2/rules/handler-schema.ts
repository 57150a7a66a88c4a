import { type Code, code } from '../../kit/edits.js';
import { objectCode } from '../../kit/lists.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { isNameInUse, referencesTo } from '../../kit/scope.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  annotationOf,
  type Call,
  calleeName,
  type FunctionNode,
  is,
  isCall,
  isMember,
  keyOf,
  memberOn,
  type Node,
  parametersOf,
  parentOf,
  unwrap,
  valueAt,
  within,
} from '../../kit/syntax.js';
import { callsTo, detachedUses, exportNameOf, holds, isOnV2, PROTOCOLS } from '../sdk.js';
import methods from '../tables/methods.json' with { type: 'json' };
import { zodName } from '../zod/name.js';

const SETTERS = ['setRequestHandler', 'setNotificationHandler'];
const METHODS = new Map(Object.entries(methods));

/** The method that a handler is registered for, by a v1 schema or by a v2 string. */
export function handledMethod(call: Call): string | undefined {
  const [first] = call.arguments;
  if (!first) return undefined;
  return (
    METHODS.get(exportNameOf(first) ?? '') ?? ownSchemaOf(first)?.method ?? fileOf(call).project.flow.string(first)
  );
}

export const handlerSchema = defineRule({
  id: 'mcp-v2/handler-schema',
  title: 'Handlers are registered by method name',
  why: 'v2 takes the method as a string. A method with a schema of your own also takes `{ params }`, and its handler is then given the params alone, not the request.',
  before:
    'server.setRequestHandler(CallToolRequestSchema, call);\nserver.setRequestHandler(Stats, (request) => count(request.params.folder));',
  after:
    "server.setRequestHandler('tools/call', call);\nserver.setRequestHandler('stats', { params: Stats.shape.params }, (params) => count(params.folder));",
  readsNewSdk: true,
  run(file) {
    for (const call of callsTo(file, PROTOCOLS, ...SETTERS)) {
      const [schema, handler] = call.arguments;
      if (!schema || !isMember(call.callee) || holds(call.callee.object, 'App', 'AppBridge')) continue;
      const method = METHODS.get(exportNameOf(schema) ?? '');
      if (isOnV2(call.callee.object) && !method && !ownSchemaOf(schema)) continue;
      if (method) file.replace(schema, file.quote(method));
      else if (
        file.project.flow.string(schema) === undefined &&
        !(handler && rewriteOwnSchema(file, schema, handler))
      ) {
        const message = `v2 takes a method name here, not a schema. For a method of the protocol write \`${calleeName(call)}('tools/list', handler)\`; for your own write \`(method, { params }, handler)\`, whose handler gets the params alone.`;
        file.followUp(schema, 'blocker', message);
      }
    }
    // In a test they are stand-ins, which have a rule of their own.
    if (isTestFile(file.path)) return;
    for (const use of detachedUses(file, PROTOCOLS, ...SETTERS).filter(
      (node) => !isOnV2(isMember(node) ? node.object : (parentOf(node) ?? node)),
    )) {
      file.followUp(
        use,
        'blocker',
        `\`${keyOf(use)}\` now takes a method name where it took a schema. Change what calls or inspects it through this reference.`,
      );
    }
  },
});

interface OwnSchema {
  readonly call: Call;
  readonly method?: string;
  /** The argument of `z.literal()`. */
  readonly literal: Node;
  readonly params?: Node;
}

/** `z.object({ method: z.literal(m), params })`, or the same shape given to `RequestSchema.extend()`. */
function ownSchemaOf(node: Node): OwnSchema | undefined {
  const { flow } = fileOf(node).project;
  const [value, other] = flow.sources(node);
  const call =
    value?.kind === 'external' && !other && /(object|^(Request|Notification)Schema\.extend)\(\)$/i.test(value.path)
      ? value.origin
      : undefined;
  const shape = isCall(call) ? call.arguments[0] : undefined;
  const method = valueAt(shape, 'method');
  const literal = isCall(method) && calleeName(method) === 'literal' ? method.arguments[0] : undefined;
  if (
    !isCall(call) ||
    !literal ||
    !is(shape, 'ObjectExpression') ||
    shape.properties.some((item) => is(item, 'SpreadElement'))
  )
    return undefined;
  return { call, literal, method: flow.string(literal), params: valueAt(shape, 'params') };
}

function rewriteOwnSchema(file: SourceFile, schema: Node, handler: Node): boolean {
  const own = ownSchemaOf(schema);
  const [fn, second] = file.project.flow.functions(handler);
  if (!own || !fn || second || (own.params && !keepsMeaning(own.params))) return false;
  // A function that is also called from elsewhere would still be given the whole request there.
  const edits = file.project.flow.facts.callersOf(fn).length === 1 ? paramsAlone(fn) : undefined;
  if (!edits) return false;
  for (const [node, replacement] of edits) fileOf(node).replace(node, replacement);

  const inline = unwrap(schema) === own.call;
  const method = inline
    ? own.literal
    : own.method === undefined
      ? code`${schema}.shape.method.value`
      : file.quote(own.method);
  const params = !own.params ? `${zodName(file)}.object({})` : inline ? own.params : code`${schema}.shape.params`;
  file.replace(schema, [method, ', ', objectCode(file, [code`params: ${params}`])]);
  return true;
}

/** v2 leaves `_meta` in the params, which a strict schema refuses, and moves two names to the context. */
function keepsMeaning(params: Node): boolean {
  const origins = fileOf(params)
    .project.flow.sources(params)
    .flatMap((value) => (value.kind === 'external' && value.origin) || []);
  return ![params, ...origins].some((node) =>
    /\bstrict(Object)?\(|\b(inputResponses|requestState)\b/.test(fileOf(node).textOf(node)),
  );
}

/** The edits that make a handler take the params in place of the request, if it reads nothing else of it. */
function paramsAlone(fn: FunctionNode): [Node, Code][] | undefined {
  const [request] = parametersOf(fn);
  if (!request) return [];
  if (annotationOf(request)) return undefined;
  if (is(request, 'ObjectPattern')) {
    const params = request.properties.length === 1 ? valueAt(request, 'params') : undefined;
    return params && [[request, fileOf(params).textOf(params)]];
  }
  if (!is(request, 'Identifier')) return undefined;
  const reads = referencesTo(request).map(memberOn);
  if (!reads.every((read) => keyOf(read) === 'params')) return undefined;
  const shadows = within(fn, 'Identifier').some((name) => name.name === 'params' && !isMember(parentOf(name)));
  const name = reads.length === 0 || (shadows && isNameInUse(fn, 'params')) ? request.name : 'params';
  return [request, ...reads].flatMap((node) => (node ? [[node, name] satisfies [Node, Code]] : []));
}
