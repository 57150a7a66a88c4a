import { defineRule } from '../../kit/js/rule.js';
import { soleFlowOf } from '../finders/single-choices.js';
import { literalsOf } from '../model/shapes.js';

export const oauthFlows = defineRule({
  id: 'a2a-v1/oauth-flows',
  title: 'An OAuth scheme has one flow',
  why: '`flows` holds a single `flow` in 1.x. A scheme that offered several has to become several schemes, and the card has to accept each.',
  before: 'flows: { authorizationCode, clientCredentials }',
  after: "flows: { flow: { $case: 'authorizationCode', value: authorizationCode } } // and a second scheme",
  run(file, context) {
    for (const literal of literalsOf(file, 'OAuthFlows'))
      if (literal.properties.length > 0 && !soleFlowOf(literal))
        context.report(
          literal,
          'blocker',
          'A 1.x scheme has one flow, written `flow: { $case, value }`. Give each flow a scheme of its own, and list them as alternatives in `securityRequirements`.',
        );
  },
});
