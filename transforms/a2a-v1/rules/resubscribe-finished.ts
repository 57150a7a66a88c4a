import { defineRule } from '../../kit/js/rule.js';
import { ENDPOINTS } from '../model/schema.js';
import { methodCalls } from '../model/shapes.js';

export const resubscribeFinished = defineRule({
  id: 'a2a-v1/resubscribe-finished',
  title: 'Resubscribing to a finished task fails',
  why: 'A 1.x agent answers -32004 where 0.3 gave the finished task. Sending a message to a finished task is -32004 too, where it was -32600.',
  before: 'for await (const event of client.resubscribeTask({ id })) show(event);',
  after:
    'try { /* resubscribe */ } catch (error) { if (error instanceof UnsupportedOperationError) show(await client.getTask(params)); }',
  run(file, context) {
    for (const call of methodCalls(file, ENDPOINTS, 'resubscribeTask', 'resubscribe'))
      context.report(
        call,
        'check',
        'A 1.x agent throws `UnsupportedOperationError` if the task has already finished, where 0.3 gave the task. Catch that and call `getTask`.',
      );
  },
});
