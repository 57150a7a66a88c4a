import { defineRule } from '../../kit/js/rule.js';
import { methodsOf } from '../model/implementers.js';
import { methodCalls } from '../model/shapes.js';

export const pushSender = defineRule({
  id: 'a2a-v1/push-sender',
  title: 'A push sender gets each event',
  why: '`send` took the whole task. It now takes the wrapped event, the call context and, third, the task.',
  before: 'async send(task: Task) {}',
  after: 'async send(event: StreamResponse, context: ServerCallContext, task?: Task) {}',
  run(file, context) {
    for (const call of methodCalls(file, ['PushNotificationSender'], 'send'))
      context.report(
        call,
        'blocker',
        "`send` now takes `(streamResponse, context, task?)`. Pass `{ payload: { $case: 'task', value: task } }` and the call's context.",
      );
  },
  runOnProject(project, context) {
    for (const send of methodsOf(project, 'PushNotificationSender', 'send'))
      context.report(
        send,
        'blocker',
        '`send` now gets `(streamResponse, context, task?)`, and the task is in its 1.x form. Take the third parameter, and check what this posts to each webhook.',
      );
  },
});
