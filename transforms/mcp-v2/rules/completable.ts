import type { Code } from '../../kit/edits.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf } from '../../kit/source-file.js';
import { type Call, calleeName, is, type Node, receiverOf } from '../../kit/syntax.js';
import { pathsOf } from '../sdk.js';
import { chainedOn, linkOf } from '../zod/chains.js';
import { zodPlan } from '../zod/plan.js';
import { isZodAt, majorOfValue, zodValues } from '../zod/values.js';

export const completable = defineRule({
  id: 'mcp-v2/completable',
  title: '`.optional()` goes outside `completable()`',
  why: 'v2 looks for the completer inside an optional field, and on the very schema that `completable()` returned. In any other order the field silently completes nothing.',
  before: 'completable(z.string().optional(), suggest)',
  after: 'completable(z.string(), suggest).optional()',
  run(file) {
    if (!file.text.includes('completable')) return;
    for (const call of file.find('CallExpression').filter(({ callee }) => pathsOf(callee).includes('completable'))) {
      const [schema] = call.arguments;
      if (!schema) continue;
      const { moving } = zodPlan(file.project);
      const staysOnZod3 = !moving.has(file) && zodValues(schema).some((value) => majorOfValue(value, call) === 3);
      const inside: Code[] = [];
      const described = chainedOn(call);
      if (described && calleeName(described) === 'describe') {
        inside.push(file.textOf(linkOf(described)).trimStart());
        file.replace(linkOf(described), '');
      }
      const optional = staysOnZod3 ? undefined : lastOptional(schema);
      const named = !staysOnZod3 && !optional && isZodAt(schema, /\.optional\(\)(\.describe\(\))?$/);
      const outer = chainedOn(call);
      if (optional) file.replace(linkOf(optional), '');
      if (named) inside.unshift('.unwrap()');
      if (optional || named) file.wrap(call, '', '.optional()');
      // The SDK cannot look inside a zod 3 optional, so there it has to be the completable itself.
      if (staysOnZod3 && outer && calleeName(outer) === 'optional') {
        inside.push('.optional()');
        file.replace(linkOf(outer), '');
      }
      if (inside.length > 0) file.wrap(schema, '', inside);
    }
  },
});

/** The `.optional()` that ends a chain, descriptions aside. */
function lastOptional(node: Node | undefined): Call | undefined {
  if (!is(node, 'CallExpression') || fileOf(node).commentsIn(linkOf(node)).length > 0) return undefined;
  if (calleeName(node) === 'describe') return lastOptional(receiverOf(node));
  return calleeName(node) === 'optional' && node.arguments.length === 0 ? node : undefined;
}
