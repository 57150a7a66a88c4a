import { defineRule } from '../../kit/js/rule.js';
import { keyOf } from '../../kit/js/syntax/nodes.js';
import { implementersIn, membersOf } from '../model/implementers.js';
import { HANDLER } from '../model/schema.js';

const RESHAPED = /Stream$|^resubscribe$|^(set|list|get|delete)TaskPush|^getAuthenticated/;

export const customHandler = defineRule({
  id: 'a2a-v1/custom-handler',
  title: 'Request handlers and bus managers of your own',
  why: 'A handler needs `listTasks` and `createTaskPushNotificationConfig`, yields wrapped stream items, and returns lists as `{ configs }`. A bus manager gets the call context, and should keep each user apart.',
  before: 'async *sendMessageStream(params) { yield task; }',
  after: "async *sendMessageStream(params, context) { yield { payload: { $case: 'task', value: task } }; }",
  runOnProject(project, context) {
    for (const { node, shape, inherits } of implementersIn(project)) {
      const reshaped = membersOf(node).filter((member) => RESHAPED.test(keyOf(member) ?? ''));
      if (shape === HANDLER) {
        if (!inherits)
          context.report(
            node,
            'blocker',
            'A 1.x request handler also needs `listTasks`, and gets a context on every call.',
          );
        for (const member of reshaped)
          context.report(
            member,
            'blocker',
            `\`${keyOf(member)}\` has another name or signature in 1.x, where streams yield \`{ payload: { $case, value } }\`. Match \`A2ARequestHandler\`.`,
          );
      }
      if (shape === 'ExecutionEventBusManager' && !inherits)
        context.report(
          node,
          'check',
          'Each method now also gets the call context, and a bus stays open while its task waits for input. Check that buses are still cleaned up, and not shared between users.',
        );
    }
  },
});
