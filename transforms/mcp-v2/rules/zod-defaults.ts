import { renameMember } from '../../kit/js/rewrite/lists.js';
import { defineRule } from '../../kit/js/rule.js';
import { type Call, calleeName, is, isMember, type Node, receiverOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { movingCalls } from '../zod/plan.js';
import { partsOf, zodPaths } from '../zod/values.js';

const CHANGES_INPUT = /^(transform|preprocess|pipe|trim|toLowerCase|toUpperCase)$/;
const LITERALS: Record<string, string> = {
  number: 'NumericLiteral',
  boolean: 'BooleanLiteral',
  string: 'StringLiteral',
};

export const zodDefaults = defineRule({
  id: 'mcp-v2/zod-defaults',
  title: 'Defaults work differently in zod 4',
  why: 'zod 4 returns a default without parsing it, so inner defaults and transforms are skipped; `.prefault()` is the old behaviour.',
  before: 'z.object({ tries: z.number().default(3) }).default({})',
  after: 'z.object({ tries: z.number().default(3) }).prefault({})',
  runOnProject(project, context) {
    for (const call of movingCalls(project)) {
      const [name = '', receiver, { callee }] = [calleeName(call), receiverOf(call), call];
      if (!receiver || !isMember(callee)) continue;
      if (name === 'default' && isParsed(call, receiver)) renameMember(context, callee, 'prefault');
    }
  },
});

/** Whether parsing the default could give something else than the default. */
function isParsed(call: Call, schema: Node): boolean {
  const [value] = call.arguments;
  const own = zodPaths(schema);
  if (own.some((path) => path.split(/\W+/).some((step) => CHANGES_INPUT.test(step)))) return true;
  const coerced = own.map((path) => /^coerce\.(\w+)/.exec(path)?.[1]).find(Boolean);

  if (coerced) return value?.type !== LITERALS[coerced] && (!fileOf(call).typed || coerced === 'date');
  if (is(value, 'ArrayExpression') && value.elements.length === 0) return false;
  if (own.every((path) => /^(string|number|boolean|enum|nativeEnum|literal)\(/.test(path))) return false;
  const inner = [...partsOf(schema).calls].map((part) => calleeName(part) ?? '');
  return inner.some((name) => CHANGES_INPUT.test(name) || name === 'default' || name === 'catch');
}
