import { commentsIn, itemWithComma } from '../../kit/php/rewrite/remove.js';
import { definePhpRule } from '../../kit/php/rule.js';
import { classNamed } from '../../kit/php/syntax/names.js';
import { argumentFor, argumentsOf, CALLS, descendants, hasSpread, is, sameName } from '../../kit/php/syntax/nodes.js';
import type { PhpNode } from '../../kit/php/syntax/parse.js';
import { ELICITATION_CONTEXT } from '../sdk.js';

const TASK_POSITIONS = { form: 3, requiresForm: 3, url: 4 };

export const elicitationTask = definePhpRule({
  id: 'mcp-php-v2/elicitation-task',
  title: 'The `$task` argument of elicitation calls is removed',
  why: 'v1 ignored the `$task` parameter of `ElicitationContext`, and v2 has none: in `form()` and `url()` its place holds `$inputKey`. Left in, the argument throws when the tool runs, which shows only as an `isError` result.',
  before: "$user->form('Sure?', $schema, task: $task);",
  after: "$user->form('Sure?', $schema);",
  runOnProject(project, context) {
    for (const [method, position] of Object.entries(TASK_POSITIONS)) {
      for (const call of project.calls(ELICITATION_CONTEXT, method)) {
        const task = argumentFor(call, 'task', position);
        if (!task && !hasSpread(call)) continue;

        const certain = project.receiverOf(call).every((name) => project.declarations.isA(name, ELICITATION_CONTEXT));
        if (task && certain && isInert(task) && commentsIn(task).length === 0) {
          context.count(call).edit(itemWithComma(task, argumentsOf(call)), '');
        } else {
          context.report(
            task ?? call,
            'check',
            `\`${method}()\` no longer takes \`$task\`, and throws when it is given one. Make sure that this call passes none.`,
          );
        }
      }
    }
  },
});

const EFFECTS = [
  ...CALLS,
  'assignment_expression',
  'augmented_assignment_expression',
  'update_expression',
  'throw_expression',
  'yield_expression',
];

/** Whether leaving the expression out changes nothing else. */
function isInert(argument: PhpNode): boolean {
  return descendants(argument).every((node) =>
    is(node, 'object_creation_expression')
      ? sameName(classNamed(node.children[0]), 'Mcp\\Types\\TaskRequestParams')
      : !is(node, ...EFFECTS),
  );
}
