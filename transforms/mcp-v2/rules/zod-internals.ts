import { code } from '../../kit/edits.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { isCall, type Node } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { zodName } from '../zod/local-name.js';
import { HAD_TO_MOVE } from '../zod/obstacles.js';
import { zodPlan } from '../zod/plan.js';

export const zodInternals = defineRule({
  id: 'mcp-v2/zod-internals',
  title: 'Code that depends on the insides of zod 3',
  why: '`_def`, `ZodTypeDef`, `.deepPartial()` and `.ip()` are gone from zod 4, and `zodToJsonSchema()` gives an empty schema for it.',
  before: 'zodToJsonSchema(Args)',
  after: "z.toJSONSchema(Args, { io: 'input', target: 'draft-7' })",
  runOnProject(project, context) {
    const { obstacles } = zodPlan(project);
    for (const { kind, node, reason } of obstacles) {
      if (kind === 'unrepresentable' || (kind === 'converter' && replaceConverter(context, node))) continue;
      const cure = kind === 'converter' ? 'Use `z.toJSONSchema()`' : 'Rewrite this for zod 4';
      context.report(node, 'blocker', `${HAD_TO_MOVE}, and ${reason}. ${cure}.`);
    }
  },
});

function replaceConverter(context: RuleContext, call: Node): boolean {
  const [schema, options] = isCall(call) ? call.arguments : [];
  if (!schema || options) return false;
  const file = fileOf(call);
  const settings = objectCode(file, [`io: ${file.quote('input')}`, `target: ${file.quote('draft-7')}`]);
  context.edit(call, code`${zodName(file, 4)}.toJSONSchema(${schema}, ${settings})`);
  return true;
}
