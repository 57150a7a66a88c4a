import type { Code } from '../../kit/edits.js';
import { defineRule } from '../../kit/js/rule.js';
import { chainedOn, linkOf } from '../../kit/js/syntax/expressions.js';
import { type Call, calleeName, is, type Node, receiverOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { v1 } from '../sdk.js';
import { zodPlan } from '../zod/plan.js';
import { isZodAt, majorOfValue, zodValues } from '../zod/values.js';
import { installedVersion, isBelow, zodProviderOf } from '../zod/versions.js';

export const completable = defineRule({
  id: 'mcp-v2/completable',
  title: '`.optional()` goes outside `completable()`',
  why: 'v2 looks for the completer inside an optional field, and on the very schema that `completable()` returned. In any other order the field silently completes nothing.',
  before: 'completable(z.string().optional(), suggest)',
  after: 'completable(z.string(), suggest).optional()',
  run(file, context) {
    for (const call of v1.callsOf(file, 'completable')) {
      const [schema] = call.arguments;
      if (!schema) continue;
      const opaque = hasOpaqueOptionals(schema);
      const inside: Code[] = [];
      const next = chainedOn(call);
      if (next && calleeName(next) === 'describe') {
        inside.push(file.textOf(linkOf(next)).trimStart());
        context.edit(file.at(linkOf(next)), '');
      }
      const optional = opaque ? undefined : lastOptional(schema);
      const named = !opaque && !optional && isZodAt(schema, /\.optional\(\)(\.describe\(\))?$/);

      if (optional) context.edit(file.at(linkOf(optional)), '');
      if (named) inside.unshift('.unwrap()');
      if (optional || named) context.edit(call, ['', call, '.optional()']);
      // An optional that the SDK cannot look into has to be the completable itself.
      if (opaque && next && calleeName(next) === 'optional') {
        inside.push('.optional()');
        context.edit(file.at(linkOf(next)), '');
      }
      if (inside.length > 0) context.edit(schema, ['', schema, inside]);
    }
  },
});

/** The SDK knows an optional by its `type`, which zod has had since 4.1. */
function hasOpaqueOptionals(schema: Node): boolean {
  const file = fileOf(schema);
  const { moving, raised } = zodPlan(file.project);
  if (zodValues(schema).some((value) => majorOfValue(value, schema) === 3)) return !moving.has(file);
  const provider = zodProviderOf(file.project, file.path);
  return provider !== undefined && !raised.has(provider) && isBelow(installedVersion(file.project, provider), '4.1.0');
}

/** The `.optional()` that ends a chain, descriptions aside. */
function lastOptional(node: Node | undefined): Call | undefined {
  if (!is(node, 'CallExpression') || fileOf(node).commentsIn(linkOf(node)).length > 0) return undefined;
  if (calleeName(node) === 'describe') return lastOptional(receiverOf(node));
  return calleeName(node) === 'optional' && node.arguments.length === 0 ? node : undefined;
}
