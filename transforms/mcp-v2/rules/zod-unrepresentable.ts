import { defineRule } from '../../kit/js/rule.js';
import { HAD_TO_MOVE } from '../zod/obstacles.js';
import { zodPlan } from '../zod/plan.js';

export const zodUnrepresentable = defineRule({
  id: 'mcp-v2/zod-unrepresentable',
  title: 'A field cannot be written as JSON Schema',
  why: "One date, bigint or class instance in a zod 4 schema fails `tools/list` for every tool. Such schemas normally stay on zod 3 behind an adapter, which is not possible when they nest the SDK's own.",
  before: 'due: z.coerce.date()',
  after: 'due: z.iso.datetime().pipe(z.coerce.date())',
  runOnProject(project, context) {
    for (const { kind, node, reason } of zodPlan(project).obstacles) {
      if (kind === 'unrepresentable')
        context.report(
          node,
          'blocker',
          `${HAD_TO_MOVE}, and ${reason}. Describe the JSON value, and convert it in the handler.`,
        );
    }
  },
});
