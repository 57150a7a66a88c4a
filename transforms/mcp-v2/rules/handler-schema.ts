import { type Code, code } from '../../kit/edits.js';
import { objectCode } from '../../kit/lists.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  type Call,
  calleeName,
  is,
  isCall,
  isMember,
  keyOf,
  type Node,
  parentOf,
  receiverOf,
  unwrap,
  valueAt,
} from '../../kit/syntax.js';
import { takeParams } from '../params-handler.js';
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
        const example = calleeName(call) === 'setRequestHandler' ? 'tools/list' : 'notifications/message';
        const message = `v2 takes a method name here, not a schema. For a method of the protocol write \`${calleeName(call)}('${example}', handler)\`; for your own write \`(method, { params }, handler)\`, whose handler gets the params alone.`;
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
    value?.kind === 'external' && !other && /(object|(Request|Notification)Schema\.extend)\(\)$/i.test(value.path)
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
  if (!own || (own.params && /\b(inputResponses|requestState)\b/.test(sourceOf(own.params)))) return false;
  const inline = unwrap(schema) === own.call;
  const named = own.method === undefined ? code`${schema}.shape.method.value` : file.quote(own.method);
  if (!takeParams(handler, inline && own.method === undefined ? own.literal : named)) return false;

  file.replace(schema, [
    inline ? own.literal : named,
    ', ',
    objectCode(file, [code`params: ${paramsOf(own, schema)}`]),
  ]);
  if (own.params && needsAbsence(own.params)) {
    const message =
      'v2 checks a message that has no params as `{}`, so this schema is never given `undefined`. If peers leave the params out, make its fields optional or give them defaults.';
    file.followUp(schema, 'check', message);
  }
  return true;
}

function paramsOf(own: OwnSchema, schema: Node): Code {
  const inline = unwrap(schema) === own.call;
  if (own.params && inline) return own.params;
  // An extension that names no params has those of the SDK's base, which let every key through.
  const base = calleeName(own.call) === 'extend' ? receiverOf(own.call) : undefined;
  if (!own.params && !base) return `${zodName(fileOf(schema))}.object({})`;
  return code`${inline && base ? base : schema}.shape.params`;
}

/** The text of a schema and of the calls that make it, wherever they are. */
function sourceOf(schema: Node): string {
  const { flow } = fileOf(schema).project;
  const origins = flow.sources(schema).flatMap((value) => (value.kind === 'external' && value.origin) || []);
  return [schema, ...origins].map((node) => fileOf(node).textOf(node)).join('\n');
}

/** Whether a schema takes absent params, but makes something else of `{}`. */
function needsAbsence(params: Node): boolean {
  const { flow } = fileOf(params).project;
  const makers = (node: Node): Call[] =>
    flow.sources(node).flatMap((value) => (value.kind === 'external' && isCall(value.origin) ? [value.origin] : []));
  const isRequired = (field: Node): boolean =>
    is(field, 'ObjectProperty') && !/\b(optional|nullish|default)\(/.test(sourceOf(field.value));
  return makers(params).some((call) => {
    if (calleeName(call) === 'default') return true;
    const objects = calleeName(call) === 'optional' ? makers(call.arguments[0] ?? receiverOf(call) ?? call) : [];
    return objects.some(({ arguments: [shape] }) => is(shape, 'ObjectExpression') && shape.properties.some(isRequired));
  });
}
