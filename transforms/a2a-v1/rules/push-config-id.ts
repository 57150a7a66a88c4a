import { defineRule } from '../../kit/js/rule.js';
import { valueAt } from '../../kit/js/syntax/nodes.js';
import { literalsBehind, literalsOf } from '../model/shapes.js';
import { propertyAt } from '../model/syntax.js';

export const pushConfigId = defineRule({
  id: 'a2a-v1/push-config-id',
  title: 'A push config without an id gets a random one',
  why: "0.3 gave it the task's id, so it could be fetched or deleted by that alone, and a second registration replaced the first. Where the task's id is at hand the rewrite keeps that; a config that is sent with the first message has none yet.",
  before: 'configuration: { pushNotificationConfig: { url } }',
  after: "configuration: { taskPushNotificationConfig: createPushConfig({ id: 'main', url }) }",
  run(file, context) {
    for (const literal of literalsOf(file, 'MessageSendConfiguration')) {
      const nested = propertyAt(literal, 'pushNotificationConfig');
      if (nested && literalsBehind(nested.value).some((config) => !valueAt(config, 'id')))
        context.report(
          nested,
          'check',
          "This config has no `id`, so 1.x gives it a random one rather than the task's. Give it one if it is fetched, replaced or deleted later.",
        );
    }
  },
});
