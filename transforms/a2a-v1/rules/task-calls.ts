import { defineRule } from '../../kit/rule.js';
import { valueAt } from '../../kit/syntax.js';
import { CLIENTS, HANDLER } from '../model/schema.js';
import { methodCalls } from '../model/shapes.js';

export const resubscribeFinished = defineRule({
  id: 'a2a-v1/resubscribe-finished',
  title: 'Resubscribing to a finished task fails',
  why: 'A 1.x agent answers -32004 where 0.3 gave the finished task. Sending a message to a finished task is -32004 too, where it was -32600.',
  before: 'for await (const event of client.resubscribeTask({ id })) show(event);',
  after:
    'try { /* resubscribe */ } catch (error) { if (error instanceof UnsupportedOperationError) show(await client.getTask(params)); }',
  run(file) {
    for (const call of methodCalls(file, [...CLIENTS, HANDLER], 'resubscribeTask', 'resubscribe'))
      file.followUp(
        call,
        'check',
        'A 1.x agent throws `UnsupportedOperationError` if the task has already finished, where 0.3 gave the task. Catch that and call `getTask`.',
      );
  },
});

export const taskHistory = defineRule({
  id: 'a2a-v1/task-history',
  title: '`getTask` returns the history',
  why: 'Without `historyLength`, an agent on SDK 0.3 returned no history, and one on 1.x returns all of it.',
  before: 'await client.getTask({ id });',
  after: "await client.getTask({ id, tenant: '', historyLength: 0 });",
  once: true,
  run(file) {
    for (const call of methodCalls(file, [...CLIENTS, HANDLER], 'getTask')) {
      const requests = call.arguments[0] ? file.project.flow.written(call.arguments[0], 'ObjectExpression') : [];
      if (requests.some((request) => !valueAt(request, 'historyLength')))
        file.followUp(
          call,
          'info',
          "Without `historyLength`, a 1.x agent returns the task's whole history, where 0.3 returned none. Pass `historyLength: 0` if it is not wanted.",
        );
    }
  },
});
