import { defineRule } from '../../kit/js/rule.js';
import { isWritten } from '../../kit/js/syntax/nodes.js';
import { canListScheme, soleSchemeOf } from '../finders/single-choices.js';
import { usesOf } from '../model/field-uses.js';
import { literalsOf } from '../model/shapes.js';
import { propertyAt } from '../model/syntax.js';

export const pushAuthSchemes = defineRule({
  id: 'a2a-v1/push-auth-schemes',
  title: 'A webhook has one authentication scheme',
  why: '`schemes` became a single `scheme`. Where several were listed, someone has to choose.',
  before: "authentication: { schemes: ['Bearer', 'Basic'] }",
  after: "authentication: { scheme: 'Bearer', credentials: '' }",
  run(file, context) {
    for (const literal of literalsOf(file, 'PushNotificationAuthenticationInfo')) {
      const schemes = propertyAt(literal, 'schemes');
      if (schemes && !soleSchemeOf(schemes))
        context.report(
          schemes,
          'check',
          'A webhook has one scheme in 1.x, so only the first of these is sent. Check that it is the one that the receiver expects.',
        );
    }
    for (const read of usesOf(file, ['PushNotificationAuthenticationInfo'], 'schemes'))
      if (!isWritten(read) && !canListScheme(read))
        context.report(read, 'blocker', '`schemes` is a single `scheme` in 1.x. Read that instead.');
  },
});
