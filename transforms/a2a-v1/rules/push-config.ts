import type * as t from '@babel/types';
import { type Code, join } from '../../kit/edits.js';
import { gapBefore, isMultiline, renameMember } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { is, isMember, parentOf, propertyOf, receiverOf } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { canListScheme, soleSchemeOf } from '../finders/single-choices.js';
import { helperCall } from '../helpers/modules.js';
import { handleReads } from '../model/field-uses.js';
import { ENDPOINTS } from '../model/schema.js';
import { holds, literalShapeOf, methodCalls } from '../model/shapes.js';
import { propertyAt } from '../model/syntax.js';
import {
  asOperand,
  editProperties,
  inFileStyle,
  replaceLink,
  replaceLiteral,
  replaceProperty,
  valueCode,
} from '../rewrite/edits.js';
import type { Fields } from '../rewrite/missing-fields.js';
import { fillIn, missingFields } from '../rewrite/missing-fields.js';

const LIST = 'listTaskPushNotificationConfig';

function flatten(context: RuleContext, file: SourceFile, literal: t.ObjectExpression, nested: t.ObjectProperty): void {
  const { value } = nested;
  const isInlined = is(value, 'ObjectExpression') && value.properties.length > 0 && file.commentsIn(value).length === 0;
  const separator = isMultiline(file, value) ? `,\n${file.indentAt(nested)}` : ', ';
  if (isInlined) context.edit(nested, join(value.properties, separator));
  else if (literal.properties[0] === nested) context.edit(nested, ['...', asOperand(value)]);
  else {
    // The config has a `taskId` of its own now, which must not win.
    context.edit(file.at(literal.properties[0]?.start ?? 0), ['...', asOperand(value), `,${gapBefore(nested)}`]);
    editProperties(context, literal, [nested]);
  }
  replaceLiteral(context, literal, helperCall(file, 'createPushConfig', literal));
}

/** In these requests `id` named the task. It names the config now. */
function rewriteRequest(context: RuleContext, literal: t.ObjectExpression, isList: boolean): void {
  const [task, config] = [propertyAt(literal, 'id'), propertyAt(literal, 'pushNotificationConfigId')];
  if (task) replaceProperty(context, task, 'taskId');
  if (config) replaceProperty(context, config, 'id');
  const byTask: Code[] = !isList && !config && task ? [['id: ', valueCode(task)]] : [];
  const paging: Fields = isList ? { pageSize: '0', pageToken: "''" } : {};
  const missing = missingFields(context, literal, { tenant: "''", ...paging });
  editProperties(context, literal, [propertyOf(literal, 'metadata')], [...byTask, ...missing]);
}

function rewriteAuthentication(context: RuleContext, file: SourceFile, literal: t.ObjectExpression): void {
  const schemes = propertyAt(literal, 'schemes');
  if (!schemes) return;
  const first = soleSchemeOf(schemes) ?? [asOperand(schemes.value), inFileStyle(file, "[0] ?? ''")];
  replaceProperty(context, schemes, 'scheme', first);
  fillIn(context, literal, { credentials: "''" });
}

function rewriteCalls(context: RuleContext, file: SourceFile): void {
  for (const { callee } of methodCalls(file, ENDPOINTS, 'setTaskPushNotificationConfig'))
    if (isMember(callee)) renameMember(context, callee, 'createTaskPushNotificationConfig');
  for (const call of methodCalls(file, ENDPOINTS, LIST, `${LIST}s`)) {
    const awaited = parentOf(call);
    if (is(awaited, 'AwaitExpression') && !holds(receiverOf(call), 'A2AClient')) {
      const around = parentOf(awaited);
      if (is(around, 'ParenthesizedExpression')) context.edit(around, ['', around, '.configs']);
      else context.edit(awaited, ['(', awaited, ').configs']);
    } else context.edit(call, ['', call, inFileStyle(file, '.then(({ configs }) => configs)')]);
  }
}

export const pushConfig = defineRule({
  id: 'a2a-v1/push-config',
  title: 'Push configs are flat',
  why: 'A config and its task id are one object, `set…` is `create…`, a list comes as `{ configs }`, and in requests `id` names the config where it named the task.',
  before: 'await client.setTaskPushNotificationConfig({ taskId, pushNotificationConfig: { url } });',
  after: 'await client.createTaskPushNotificationConfig(createPushConfig({ taskId, url }));',
  run(file, context) {
    for (const literal of file.find('ObjectExpression')) {
      const shape = literalShapeOf(literal);
      const nested = propertyAt(literal, 'pushNotificationConfig');
      if (shape === 'TaskPushNotificationConfig' && nested) flatten(context, file, literal, nested);
      if (/^(Get|List|Delete)TaskPush/.test(shape)) rewriteRequest(context, literal, shape.startsWith('List'));
      if (shape === 'PushNotificationAuthenticationInfo') rewriteAuthentication(context, file, literal);
    }
    for (const read of handleReads(file, ['TaskPushNotificationConfig'], 'pushNotificationConfig')) {
      const next = parentOf(read);
      context.edit(read, [read.object, read.optional && isMember(next) && !next.optional ? '?' : '']);
    }
    for (const read of handleReads(file, ['PushNotificationAuthenticationInfo'], 'schemes'))
      if (is(read, 'MemberExpression')) context.edit(read, ['[', read.object, '.scheme]']);
      else if (canListScheme(read)) replaceLink(context, read, ['(', read.object, ' && [', read.object, '.scheme])']);

    rewriteCalls(context, file);
  },
});
