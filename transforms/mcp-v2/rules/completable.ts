import type { Code } from '../../kit/edits.js';
import { defineRule } from '../../kit/js/rule.js';
import { chainedOn, linkOf } from '../../kit/js/syntax/expressions.js';
import { type Call, calleeName, is, type Node, receiverOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { v1 } from '../sdk.js';
import { zodPlan } from '../zod/plan.js';
import { isZodAt, majorOfValue, zodValues } from '../zod/values.js';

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
      const { moving } = zodPlan(file.project);
      const staysOnZod3 = !moving.has(file) && zodValues(schema).some((value) => majorOfValue(value, call) === 3);
      const inside: Code[] = [];
      const next = chainedOn(call);
      if (next && calleeName(next) === 'describe') {
        inside.push(file.textOf(linkOf(next)).trimStart());
        context.edit(file.at(linkOf(next)), '');
      }
      const optional = staysOnZod3 ? undefined : lastOptional(schema);
      const named = !staysOnZod3 && !optional && isZodAt(schema, /\.optional\(\)(\.describe\(\))?$/);

      if (optional) context.edit(file.at(linkOf(optional)), '');
      if (named) inside.unshift('.unwrap()');
      if (optional || named) context.edit(call, ['', call, '.optional()']);
      // The SDK cannot look inside a zod 3 optional, so there it has to be the completable itself.
      if (staysOnZod3 && next && calleeName(next) === 'optional') {
        inside.push('.optional()');
        context.edit(file.at(linkOf(next)), '');
      }
      if (inside.length > 0) context.edit(schema, ['', schema, inside]);
    }
  },
});

/** The `.optional()` that ends a chain, descriptions aside. */
function lastOptional(node: Node | undefined): Call | undefined {
  if (!is(node, 'CallExpression') || fileOf(node).commentsIn(linkOf(node)).length > 0) return undefined;
  if (calleeName(node) === 'describe') return lastOptional(receiverOf(node));
  return calleeName(node) === 'optional' && node.arguments.length === 0 ? node : undefined;
}
