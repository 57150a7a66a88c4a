import { type Code, code } from '../../kit/edits.js';
import { sourcesOf, stringHeldBy } from '../../kit/js/analysis/origins.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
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
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { type OwnSchema, ownSchemaOf, SETTERS } from '../handlers/methods.js';
import { takeParams } from '../handlers/take-params.js';
import { anyVersion, isOnV2, PROTOCOLS } from '../sdk.js';
import { zodName } from '../zod/local-name.js';

export const handlerSchema = defineRule({
  id: 'mcp-v2/handler-schema',
  title: 'Handlers are registered by method name',
  why: 'v2 takes the method as a string. A method with a schema of your own also takes `{ params }`, and its handler is then given the params alone, not the request.',
  before:
    'server.setRequestHandler(CallToolRequestSchema, call);\nserver.setRequestHandler(Stats, (request) => count(request.params.folder));',
  after:
    "server.setRequestHandler('tools/call', call);\nserver.setRequestHandler('stats', { params: Stats.shape.params }, (params) => count(params.folder));",
  run(file, context) {
    for (const call of anyVersion.callsTo(file, PROTOCOLS, ...SETTERS)) {
      const [schema, handler] = call.arguments;
      if (!schema || !isMember(call.callee) || anyVersion.holds(call.callee.object, 'App', 'AppBridge')) continue;
      const method = anyVersion.methodOf(schema);
      if (isOnV2(call.callee.object) && !method && !ownSchemaOf(schema)) continue;
      if (method) context.edit(schema, file.quote(method));
      else if (stringHeldBy(schema) === undefined && !(handler && rewriteOwnSchema(context, file, schema, handler))) {
        const example = calleeName(call) === 'setRequestHandler' ? 'tools/list' : 'notifications/message';
        const message = `v2 takes a method name here, not a schema. For a method of the protocol write \`${calleeName(call)}('${example}', handler)\`; for your own write \`(method, { params }, handler)\`, whose handler gets the params alone.`;
        context.report(schema, 'blocker', message);
      }
    }
    // In a test they are stand-ins, which have a rule of their own.
    if (isTestFile(file.path)) return;
    for (const use of anyVersion
      .detachedUses(file, PROTOCOLS, ...SETTERS)
      .filter((node) => !isOnV2(isMember(node) ? node.object : (parentOf(node) ?? node)))) {
      context.report(
        use,
        'blocker',
        `\`${keyOf(use)}\` now takes a method name where it took a schema. Change what calls or inspects it through this reference.`,
      );
    }
  },
});

function rewriteOwnSchema(context: RuleContext, file: SourceFile, schema: Node, handler: Node): boolean {
  const own = ownSchemaOf(schema);
  if (!own || (own.params && /\b(inputResponses|requestState)\b/.test(sourceOf(own.params)))) return false;
  const inline = unwrap(schema) === own.call;
  const named = own.method === undefined ? code`${schema}.shape.method.value` : file.quote(own.method);
  if (!takeParams(context, handler, inline && own.method === undefined ? own.literal : named)) return false;

  context.edit(schema, [
    inline ? own.literal : named,
    ', ',
    objectCode(file, [code`params: ${paramsOf(own, schema)}`]),
  ]);
  if (own.params && needsAbsence(own.params)) {
    const message =
      'v2 checks a message that has no params as `{}`, so this schema is never given `undefined`. If peers leave the params out, make its fields optional or give them defaults.';
    context.report(schema, 'check', message);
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
  const origins = sourcesOf(schema).flatMap((value) => (value.kind === 'external' && value.origin) || []);
  return [schema, ...origins].map((node) => fileOf(node).textOf(node)).join('\n');
}

/** Whether a schema takes absent params, but makes something else of `{}`. */
function needsAbsence(params: Node): boolean {
  const makers = (node: Node): Call[] =>
    sourcesOf(node).flatMap((value) => (value.kind === 'external' && isCall(value.origin) ? [value.origin] : []));
  const isRequired = (field: Node): boolean =>
    is(field, 'ObjectProperty') && !/\b(optional|nullish|default)\(/.test(sourceOf(field.value));
  return makers(params).some((call) => {
    if (calleeName(call) === 'default') return true;
    const objects = calleeName(call) === 'optional' ? makers(call.arguments[0] ?? receiverOf(call) ?? call) : [];
    return objects.some(({ arguments: [shape] }) => is(shape, 'ObjectExpression') && shape.properties.some(isRequired));
  });
}
