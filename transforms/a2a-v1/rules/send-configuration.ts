import type { Code } from '../../kit/edits.js';
import { renameMember } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { is, isWritten, type Node, parentOf, propertyOf } from '../../kit/syntax.js';
import { mayBeUndefined } from '../model/narrowed.js';
import { take, takeReads, usesOf } from '../model/reads.js';
import { claimOf } from '../model/shapes.js';
import { dotOf, replaceLoosely, replaceProperty, tight } from '../rewrite.js';

const CONFIGURATION = ['MessageSendConfiguration'];

/** The opposite of a `blocking` value. Left out, it meant that the call waits. */
function opposite(value: Node): Code {
  if (is(value, 'BooleanLiteral')) return String(!value.value);
  if (is(value, 'UnaryExpression') && value.operator === '!') return ['Boolean(', value.argument, ')'];
  return mayBeUndefined(value) === false ? ['!', tight(value)] : [tight(value), ' === false'];
}

export const sendConfiguration = defineRule({
  id: 'a2a-v1/send-configuration',
  title: '`blocking` became `returnImmediately`',
  why: 'The flag is renamed and means the opposite; the old one is ignored, so the call would wait. A push config given with a message is now `taskPushNotificationConfig`.',
  before: 'configuration: { blocking: false }',
  after: 'configuration: { returnImmediately: true }',
  run(file) {
    for (const literal of file.find('ObjectExpression')) {
      const shape = claimOf(literal)?.shape;
      if (shape === 'ClientConfig' && (propertyOf(literal, 'polling') || propertyOf(literal, 'acceptedOutputModes')))
        file.followUp(
          literal,
          'check',
          'A request that has a `configuration` now always sets `returnImmediately` and `acceptedOutputModes`, so these defaults no longer reach it. Set them in such requests too.',
        );
      if (shape !== CONFIGURATION[0]) continue;
      const [blocking, push] = [propertyOf(literal, 'blocking'), propertyOf(literal, 'pushNotificationConfig')];
      if (is(blocking, 'ObjectProperty')) replaceProperty(blocking, 'returnImmediately', opposite(blocking.value));
      if (is(push, 'ObjectProperty')) replaceProperty(push, 'taskPushNotificationConfig');
    }
    for (const read of takeReads(file, CONFIGURATION, 'blocking'))
      replaceLoosely(read, ['!', read.object, dotOf(read), 'returnImmediately']);
    for (const target of usesOf(file, CONFIGURATION, 'blocking').filter(isWritten)) {
      const assignment = parentOf(target);
      if (!is(assignment, 'AssignmentExpression') || assignment.operator !== '=') continue;
      renameMember(take(target), 'returnImmediately');
      file.replace(assignment.right, opposite(assignment.right));
    }
    for (const use of usesOf(file, CONFIGURATION, 'pushNotificationConfig'))
      renameMember(take(use), 'taskPushNotificationConfig');
  },
});
