import { defineRule } from '../../kit/js/rule.js';
import { propertyOf } from '../../kit/js/syntax/nodes.js';
import { CLIENTS } from '../model/schema.js';
import { literalsOf, methodCalls } from '../model/shapes.js';

export const pushPayload = defineRule({
  id: 'a2a-v1/push-payload',
  title: 'Webhooks registered over 1.0 get other bodies',
  why: 'A migrated client registers over protocol 1.0 with any agent that offers it. That agent then posts `{ task }`, `{ statusUpdate }` or `{ artifactUpdate }` in 1.0 JSON, rather than a whole 0.3 task.',
  before: "app.post('/hook', (req) => track(req.body.status.state));",
  after: "app.post('/hook', (req) => track(StreamResponse.fromJSON(req.body).payload));",
  run(file, context) {
    const inline = literalsOf(file, 'MessageSendConfiguration', 'ClientConfig').flatMap(
      (literal) => propertyOf(literal, 'pushNotificationConfig') ?? [],
    );
    for (const node of [...methodCalls(file, CLIENTS, 'setTaskPushNotificationConfig'), ...inline])
      context.report(
        node,
        'check',
        'A 1.x agent now posts `{ task }`, `{ statusUpdate }` or `{ artifactUpdate }` in 1.0 JSON to this webhook, and a 0.3 agent still posts a whole task. Make the receiver take both.',
      );
  },
});
