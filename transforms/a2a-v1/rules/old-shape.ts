import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { is, keyOf, type Node, propertyOf, stringOf, valueAt } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { comparedWith } from '../model/conditions.js';
import { isWord } from '../model/enums.js';
import { holdsOnly } from '../model/field-uses.js';
import { BUS, EVENTS, entryOf, PARTS, STATUS_UPDATE } from '../model/schema.js';
import { literalShapeOf, literalsBehind, methodCalls, sdkLiteralOf } from '../model/shapes.js';

// Code on 1.x is read against the 0.3 declarations here, so only what cannot be valid 1.x is reported.

const OLD_KEYS: Readonly<Record<string, readonly [key: string, message: string]>> = {
  MessageSendConfiguration: [
    'blocking',
    '`blocking` is ignored in 1.x, so this call waits. Write `returnImmediately`, which means the opposite.',
  ],
  AgentCard: ['url', 'A 1.x card has no `url`, and callers find no interface on this one. List `supportedInterfaces`.'],
  TaskPushNotificationConfig: [
    'pushNotificationConfig',
    'A 1.x push config is flat, so this one has no `url`. Put its fields beside `taskId`.',
  ],
  [STATUS_UPDATE]: ['final', '`final` is ignored in 1.x: the state alone ends a stream.'],
};

function reviewLiteral(context: RuleContext, file: SourceFile, literal: Node, shape: string): void {
  const report = (node: Node | undefined, message: string): void => node && context.report(node, 'blocker', message);
  const [state, role] = [valueAt(literal, 'state'), valueAt(literal, 'role')];
  const isText = (node: Node | undefined): boolean =>
    node !== undefined &&
    file.project.flow
      .written(node, 'StringLiteral')
      .some((text) => isWord(text, 'TaskState') || isWord(text, 'Role')) &&
    !is(node, 'CallExpression');
  if (PARTS.includes(shape) && !valueAt(literal, 'content') && valueAt(literal, 'kind'))
    report(
      literal,
      'This is a 0.3 part, which reaches the peer empty. Write `{ content: { $case, value }, metadata, filename, mediaType }`.',
    );
  if (shape === 'TaskStatus' && isText(state))
    report(state, 'A state is a member of `TaskState` in 1.x. This word is sent as "unrecognised".');
  if (shape === 'Message' && isText(role))
    report(role, 'A role is a member of `Role` in 1.x. This word is sent as "unrecognised".');
  const [key = '', message = ''] = entryOf(OLD_KEYS, shape) ?? [];
  if (!valueAt(literal, 'supportedInterfaces')) report(propertyOf(literal, key), message);
}

export const oldShape = defineRule({
  id: 'a2a-v1/old-shape',
  title: 'A 0.3 shape in code that is on 1.x',
  why: 'In JavaScript, or behind `any`, 1.x takes old shapes without an error: parts arrive empty, states are unrecognised, and a bare event on the bus ends the process. Reviews of pull requests report these.',
  before: "bus.publish({ kind: 'message', role: 'agent', parts: [{ kind: 'text', text }] });",
  after:
    'bus.publish(AgentEvent.message(createMessage({ messageId, role: Role.ROLE_AGENT, parts: [createTextPart(text)] })));',
  runsIn: 'review',
  run(file, context) {
    for (const literal of file.find('ObjectExpression')) reviewLiteral(context, file, literal, literalShapeOf(literal));
    for (const call of methodCalls(file, [BUS], 'publish')) {
      const [event] = call.arguments;
      const literals = literalsBehind(event);
      if (event && literals.some((literal) => sdkLiteralOf(literal) && !valueAt(literal, 'data')))
        context.report(
          event,
          'blocker',
          'A bare event on the bus throws outside any handler and ends the process. Wrap it with `AgentEvent.task`, `.message`, `.statusUpdate` or `.artifactUpdate`.',
        );
    }
    for (const read of file.members) {
      const [key, other] = [keyOf(read), comparedWith(read)];
      const report = (message: string): void => context.report(read, 'blocker', message);
      if (/^(kind|text|file)$/.test(key ?? '') && holdsOnly(read.object, PARTS))
        report(`A 1.x part has no \`${key}\`, so this is \`undefined\`. Read \`content.$case\` and \`content.value\`.`);
      if (key === 'kind' && /-update$/.test(stringOf(other) ?? '') && holdsOnly(read.object, EVENTS))
        report(
          'No 1.x event has this `kind`, so the test never matches. A stream item has `payload.$case`, and a bus event `kind`: `statusUpdate` or `artifactUpdate`.',
        );
      if (
        other &&
        ((key === 'state' && isWord(other, 'TaskState') && holdsOnly(read.object, ['TaskStatus'])) ||
          (key === 'role' && isWord(other, 'Role') && holdsOnly(read.object, ['Message'])))
      )
        report(
          `\`${key}\` is a number in 1.x, so it never equals this word. Compare it with a member of \`${key === 'role' ? 'Role' : 'TaskState'}\`.`,
        );
    }
  },
});
