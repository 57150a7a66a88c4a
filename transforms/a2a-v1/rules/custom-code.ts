import { lineAt } from '../../kit/edits.js';
import { isScript } from '../../kit/parse.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp } from '../../kit/source-file.js';
import { keyOf, within } from '../../kit/syntax.js';
import { implementersIn, membersOf, methodOf } from '../model/implementers.js';
import { HANDLER } from '../model/schema.js';
import { callsOfExport, methodCalls } from '../model/shapes.js';
import { customTransport } from './imports.js';

export const pushSender = defineRule({
  id: 'a2a-v1/push-sender',
  title: 'A push sender gets each event',
  why: '`send` took the whole task. It now takes the wrapped event, the call context and, third, the task.',
  before: 'async send(task: Task) {}',
  after: 'async send(event: StreamResponse, context: ServerCallContext, task?: Task) {}',
  run(file) {
    for (const call of methodCalls(file, ['PushNotificationSender'], 'send'))
      file.followUp(
        call,
        'blocker',
        "`send` now takes `(streamResponse, context, task?)`. Pass `{ payload: { $case: 'task', value: task } }` and the call's context.",
      );
  },
  runOnProject(project) {
    for (const { node, shape } of implementersIn(project)) {
      const send = shape === 'PushNotificationSender' ? methodOf(node, 'send') : undefined;
      if (send)
        followUp(
          send,
          'blocker',
          '`send` now gets `(streamResponse, context, task?)`, and the task is in its 1.x form. Take the third parameter, and check what this posts to each webhook.',
        );
    }
  },
});

const RESHAPED = /Stream$|^resubscribe$|^(set|list|get|delete)TaskPush|^getAuthenticated/;

export const customHandler = defineRule({
  id: 'a2a-v1/custom-handler',
  title: 'Request handlers and bus managers of your own',
  why: 'A handler needs `listTasks` and `createTaskPushNotificationConfig`, yields wrapped stream items, and returns lists as `{ configs }`. A bus manager gets the call context, and should keep each user apart.',
  before: 'async *sendMessageStream(params) { yield task; }',
  after: "async *sendMessageStream(params, context) { yield { payload: { $case: 'task', value: task } }; }",
  runOnProject(project) {
    for (const { node, shape, inherits } of implementersIn(project)) {
      const reshaped = membersOf(node).filter((member) => RESHAPED.test(keyOf(member) ?? ''));
      if (shape === HANDLER) {
        if (!inherits)
          followUp(node, 'blocker', 'A 1.x request handler also needs `listTasks`, and gets a context on every call.');
        for (const member of reshaped)
          followUp(
            member,
            'blocker',
            `\`${keyOf(member)}\` has another name or signature in 1.x, where streams yield \`{ payload: { $case, value } }\`. Match \`A2ARequestHandler\`.`,
          );
      }
      if (shape === 'ExecutionEventBusManager' && !inherits)
        followUp(
          node,
          'check',
          'Each method now also gets the call context, and a bus stays open while its task waits for input. Check that buses are still cleaned up, and not shared between users.',
        );
      if (shape === 'Transport')
        followUp(
          node,
          'blocker',
          'A 1.x transport also needs `protocolName`, `protocolVersion` and `listTasks`, and yields `{ payload }` items. Match `Transport`.',
          customTransport,
        );
      const after = shape === 'CallInterceptor' ? methodOf(node, 'after') : undefined;
      if (after && within(after, 'MemberExpression').some((member) => keyOf(member) === 'value'))
        followUp(
          after,
          /sendMessageStream|resubscribeTask/.test(fileOf(after).textOf(after)) ? 'blocker' : 'check',
          "For streams, an interceptor's `result.value` is now `{ payload: { $case, value } }`, and `setTaskPushNotificationConfig` is named `createTaskPushNotificationConfig`.",
          customTransport,
        );
    }
  },
});

export const customHttp = defineRule({
  id: 'a2a-v1/custom-http',
  title: '`JsonRpcTransportHandler` refuses 0.3 methods',
  why: "Without the Express handlers, nothing routes by protocol version. 0.3 callers need the compatibility layer's own handler, and the card in its 0.3 form.",
  before: 'const reply = await rpc.handle(body);',
  after: 'const reply = await (isLegacyJsonRpcMethod(body.method) ? legacyRpc : rpc).handle(body, context);',
  run(file) {
    const { a2aLegacyCompat } = file.project.settings;
    for (const call of callsOfExport(file, 'JsonRpcTransportHandler'))
      file.followUp(
        call,
        a2aLegacyCompat ? 'blocker' : 'check',
        'This now answers only 1.0 methods. For 0.3 callers, send requests for which `isLegacyJsonRpcMethod(body.method)` holds to a `LegacyJsonRpcTransportHandler` from `@a2a-js/sdk/compat/v0_3/server`.',
      );
  },
});

const PROXY_CONFIG = /\.(conf|ya?ml|toml|json|tf)$|(^|\/)Caddyfile$/;

export const extensionHeader = defineRule({
  id: 'a2a-v1/extension-header',
  title: 'The extensions header lost its `X-`',
  why: '1.0 peers send `A2A-Extensions` and `A2A-Version`. A CORS list, a proxy or code that knows only `X-A2A-Extensions` drops or misses them.',
  before: "cors({ allowedHeaders: ['X-A2A-Extensions'] })",
  after: "cors({ allowedHeaders: ['X-A2A-Extensions', 'A2A-Extensions', 'A2A-Version'] })",
  runOnProject(project) {
    for (const path of project.tree.paths.filter((candidate) => isScript(candidate) || PROXY_CONFIG.test(candidate))) {
      const text = project.held.has(path) || project.tree.locked(path) ? '' : (project.tree.read(path) ?? '');
      const { index } = /^(?!\s*(\/\/|\*|#)).*x-a2a-extensions/im.exec(text) ?? {};
      if (index === undefined || /(?<!x-)a2a-extensions/i.test(text)) continue;
      const message = '1.0 peers name this header `A2A-Extensions`, and also send `A2A-Version`. Accept those too.';
      const file = project.files.find((candidate) => candidate.path === path);
      if (file) file.followUp({ start: index + (/x-a2a/i.exec(text.slice(index))?.index ?? 0) }, 'check', message);
      else project.followUpAt(path, lineAt(text, index), 'check', message);
    }
  },
});
