import type { Code } from '../../kit/edits.js';
import { renameMember } from '../../kit/js/rewrite/lists.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, type Node } from '../../kit/js/syntax/nodes.js';
import { handleReads, markHandled, usesOf } from '../model/field-uses.js';
import { mayBeUndefined } from '../model/narrowed-types.js';
import { sdkLiteralOf } from '../model/shapes.js';
import { propertyAt, valueAssignedAt } from '../model/syntax.js';
import { asOperand, dotOf, replaceProperty, replaceWithOperation } from '../rewrite/edits.js';

const CONFIGURATION = ['MessageSendConfiguration'];

/** The opposite of a `blocking` value. Left out, it meant that the call waits. */
function opposite(value: Node): Code {
  if (is(value, 'BooleanLiteral')) return String(!value.value);
  if (is(value, 'UnaryExpression') && value.operator === '!') return ['Boolean(', value.argument, ')'];
  return mayBeUndefined(value) === false ? ['!', asOperand(value)] : [asOperand(value), ' === false'];
}

export const sendConfiguration = defineRule({
  id: 'a2a-v1/send-configuration',
  title: '`blocking` became `returnImmediately`',
  why: 'The flag is renamed and means the opposite; the old one is ignored, so the call would wait.',
  before: 'configuration: { blocking: false }',
  after: 'configuration: { returnImmediately: true }',
  run(file, context) {
    for (const literal of file.find('ObjectExpression')) {
      const shape = sdkLiteralOf(literal)?.shape;
      if (shape !== CONFIGURATION[0]) continue;
      const blocking = propertyAt(literal, 'blocking');
      if (blocking) replaceProperty(context, blocking, 'returnImmediately', opposite(blocking.value));
    }
    for (const read of handleReads(file, CONFIGURATION, 'blocking'))
      replaceWithOperation(context, read, ['!', read.object, dotOf(read), 'returnImmediately']);
    for (const target of usesOf(file, CONFIGURATION, 'blocking')) {
      const value = valueAssignedAt(target);
      if (!value) continue;
      renameMember(context, markHandled(target), 'returnImmediately');
      context.edit(value, opposite(value));
    }
  },
});
