import { defineRule } from '../../kit/js/rule.js';
import { valueAt } from '../../kit/js/syntax/nodes.js';
import { ENDPOINTS } from '../model/schema.js';
import { literalsBehind, methodCalls } from '../model/shapes.js';

export const taskHistory = defineRule({
  id: 'a2a-v1/task-history',
  title: '`getTask` returns the history',
  why: 'Without `historyLength`, an agent on SDK 0.3 returned no history, and one on 1.x returns all of it.',
  before: 'await client.getTask({ id });',
  after: "await client.getTask({ id, tenant: '', historyLength: 0 });",
  once: true,
  run(file, context) {
    for (const call of methodCalls(file, ENDPOINTS, 'getTask')) {
      const requests = literalsBehind(call.arguments[0]);
      if (requests.some((request) => !valueAt(request, 'historyLength')))
        context.report(
          call,
          'info',
          "Without `historyLength`, a 1.x agent returns the task's whole history, where 0.3 returned none. Pass `historyLength: 0` if it is not wanted.",
        );
    }
  },
});
