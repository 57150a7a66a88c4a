import type * as t from '@babel/types';
import type { Code } from '../../kit/edits.js';
import { join } from '../../kit/edits.js';
import { renameMember, startsLine } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import type { SourceFile } from '../../kit/source-file.js';
import { is, isMember, isRepeatable, memberOn, parentOf, propertyOf, receiverOf, valueAt } from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { takeReads } from '../model/reads.js';
import { CLIENTS, HANDLER } from '../model/schema.js';
import { claimOf, holds, methodCalls } from '../model/shapes.js';
import { replaceLink, replaceLiteral, replaceProperty, reshape, styled, tight, valueCode } from '../rewrite.js';
import { missingFields } from './required-fields.js';

export const pushAuthSchemes = defineRule({
  id: 'a2a-v1/push-auth-schemes',
  title: 'A webhook has one authentication scheme',
  why: '`schemes` became a single `scheme`. Where several were listed, someone has to choose.',
  before: "authentication: { schemes: ['Bearer', 'Basic'] }",
  after: "authentication: { scheme: 'Bearer', credentials: '' }",
});

export const pushConfigId = defineRule({
  id: 'a2a-v1/push-config-id',
  title: 'A push config without an id gets a random one',
  why: "0.3 gave it the task's id, so it could be fetched or deleted by that alone, and a second registration replaced the first. Where the task's id is at hand the rewrite keeps that; a config that is sent with the first message has none yet.",
  before: 'configuration: { pushNotificationConfig: { url } }',
  after: "configuration: { taskPushNotificationConfig: createPushConfig({ id: 'main', url }) }",
});

export const pushPayload = defineRule({
  id: 'a2a-v1/push-payload',
  title: 'Webhooks registered over 1.0 get other bodies',
  why: 'A migrated client registers over protocol 1.0 with any agent that offers it. That agent then posts `{ task }`, `{ statusUpdate }` or `{ artifactUpdate }` in 1.0 JSON, rather than a whole 0.3 task.',
  before: "app.post('/hook', (req) => track(req.body.status.state));",
  after: "app.post('/hook', (req) => track(StreamResponse.fromJSON(req.body).payload));",
  run(file) {
    const inline = file
      .find('ObjectExpression')
      .filter((literal) => /^(MessageSendConfiguration|ClientConfig)$/.test(claimOf(literal)?.shape ?? ''))
      .flatMap((literal) => propertyOf(literal, 'pushNotificationConfig') ?? []);
    for (const node of [...methodCalls(file, CLIENTS, 'setTaskPushNotificationConfig'), ...inline])
      file.followUp(
        node,
        'check',
        'A 1.x agent now posts `{ task }`, `{ statusUpdate }` or `{ artifactUpdate }` in 1.0 JSON to this webhook, and a 0.3 agent still posts a whole task. Make the receiver take both.',
      );
  },
});

function flatten(file: SourceFile, literal: t.ObjectExpression, nested: t.ObjectProperty): void {
  const { value } = nested;
  const [first, last] =
    is(value, 'ObjectExpression') && file.commentsIn(value).length === 0
      ? [value.properties[0], value.properties.at(-1)]
      : [];
  const separator = file.textOf(value).includes('\n') ? `,\n${file.indentAt(nested)}` : ', ';
  if (first && last && is(value, 'ObjectExpression')) file.replace(nested, join(value.properties, separator));
  else if (literal.properties[0] === nested) file.replace(nested, ['...', tight(value)]);
  else {
    // The config has a `taskId` of its own now, which must not win.
    file.insert(literal.properties[0]?.start ?? 0, [
      '...',
      tight(value),
      startsLine(file, nested) ? `,\n${file.indentAt(nested)}` : ', ',
    ]);
    reshape(literal, [nested]);
  }
  replaceLiteral(literal, [helper(file, 'createPushConfig'), '(', literal, ')']);
}

/** In these requests `id` named the task. It names the config now. */
function rewriteRequest(literal: t.ObjectExpression, isList: boolean): void {
  const [task, config] = [propertyOf(literal, 'id'), propertyOf(literal, 'pushNotificationConfigId')];
  if (is(task, 'ObjectProperty')) replaceProperty(task, 'taskId');
  if (is(config, 'ObjectProperty')) replaceProperty(config, 'id');
  const byTask: Code[] = !isList && !config && is(task, 'ObjectProperty') ? [['id: ', valueCode(task)]] : [];
  const paging: Record<string, string> = isList ? { pageSize: '0', pageToken: "''" } : {};
  reshape(
    literal,
    [propertyOf(literal, 'metadata')],
    [...byTask, ...missingFields(literal, { tenant: "''", ...paging })],
  );
}

function rewriteAuthentication(file: SourceFile, literal: t.ObjectExpression): void {
  const schemes = propertyOf(literal, 'schemes');
  if (!is(schemes, 'ObjectProperty')) return;
  const [only, second] = is(schemes.value, 'ArrayExpression') ? schemes.value.elements : [];
  const isSingle = only && !second && !is(only, 'SpreadElement');
  replaceProperty(schemes, 'scheme', isSingle ? only : [tight(schemes.value), styled(file, "[0] ?? ''")]);
  if (!isSingle)
    file.followUp(
      schemes,
      'check',
      'A webhook has one scheme in 1.x, so only the first of these is sent. Check that it is the one that the receiver expects.',
      pushAuthSchemes,
    );
  reshape(literal, [], missingFields(literal, { credentials: "''" }));
}

function rewriteCalls(file: SourceFile): void {
  for (const { callee } of methodCalls(file, [...CLIENTS, HANDLER], 'setTaskPushNotificationConfig'))
    if (isMember(callee)) renameMember(callee, 'createTaskPushNotificationConfig');
  for (const call of methodCalls(
    file,
    [...CLIENTS, HANDLER],
    'listTaskPushNotificationConfig',
    'listTaskPushNotificationConfigs',
  )) {
    const awaited = parentOf(call);
    if (is(awaited, 'AwaitExpression') && !holds(receiverOf(call), 'A2AClient')) {
      const around = parentOf(awaited);
      file.wrap(
        is(around, 'ParenthesizedExpression') ? around : awaited,
        is(around, 'ParenthesizedExpression') ? '' : '(',
        is(around, 'ParenthesizedExpression') ? '.configs' : ').configs',
      );
    } else file.wrap(call, '', styled(file, '.then(({ configs }) => configs)'));
  }
}

export const pushConfig = defineRule({
  id: 'a2a-v1/push-config',
  title: 'Push configs are flat',
  why: 'A config and its task id are one object, `set…` is `create…`, a list comes as `{ configs }`, and in requests `id` names the config where it named the task.',
  before: 'await client.setTaskPushNotificationConfig({ taskId, pushNotificationConfig: { url } });',
  after: 'await client.createTaskPushNotificationConfig(createPushConfig({ taskId, url }));',
  run(file) {
    for (const literal of file.find('ObjectExpression')) {
      const shape = claimOf(literal)?.shape ?? '';
      const nested = propertyOf(literal, 'pushNotificationConfig');
      if (shape === 'TaskPushNotificationConfig' && is(nested, 'ObjectProperty')) flatten(file, literal, nested);
      if (/^(Get|List|Delete)TaskPush/.test(shape)) rewriteRequest(literal, shape.startsWith('List'));
      if (shape === 'PushNotificationAuthenticationInfo') rewriteAuthentication(file, literal);
      const configs =
        shape === 'MessageSendConfiguration' && is(nested, 'ObjectProperty')
          ? file.project.flow.written(nested.value, 'ObjectExpression')
          : [];
      if (nested && configs.some((config) => !valueAt(config, 'id')))
        file.followUp(
          nested,
          'check',
          "This config has no `id`, so 1.x gives it a random one rather than the task's. Give it one if it is fetched, replaced or deleted later.",
          pushConfigId,
        );
    }
    for (const read of takeReads(file, ['TaskPushNotificationConfig'], 'pushNotificationConfig')) {
      const next = parentOf(read);
      file.replace(read, [read.object, read.optional && isMember(next) && !next.optional ? '?' : '']);
    }
    for (const read of takeReads(file, ['PushNotificationAuthenticationInfo'], 'schemes'))
      if (is(read, 'MemberExpression')) file.replace(read, ['[', read.object, '.scheme]']);
      else if (memberOn(read) && isRepeatable(read.object))
        replaceLink(read, ['(', read.object, ' && [', read.object, '.scheme])']);
      else file.followUp(read, 'blocker', '`schemes` is a single `scheme` in 1.x. Read that instead.', pushAuthSchemes);
    rewriteCalls(file);
  },
});
