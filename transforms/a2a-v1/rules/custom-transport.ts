import { defineRule } from '../../kit/js/rule.js';
import { keyOf, within } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { removedImportsIn } from '../finders/sdk-exports.js';
import { implementersOf, methodsOf } from '../model/implementers.js';
import { methodCalls } from '../model/shapes.js';

export const customTransport = defineRule({
  id: 'a2a-v1/custom-transport',
  title: 'Transports and extension methods',
  why: '`JsonRpcTransport`, `RestTransport`, `GrpcTransport` and `callExtensionMethod` are gone. A `Transport` of your own needs `protocolName`, `protocolVersion` and `listTasks`, and yields wrapped stream items.',
  before: 'const transport = new JsonRpcTransport({ endpoint });',
  after: 'const transport = await new JsonRpcTransportFactory().create(endpoint, card);',
  runOnProject(project, context) {
    for (const { node } of implementersOf(project, 'Transport'))
      context.report(
        node,
        'blocker',
        'A 1.x transport also needs `protocolName`, `protocolVersion` and `listTasks`, and yields `{ payload }` items. Match `Transport`.',
      );
    for (const after of methodsOf(project, 'CallInterceptor', 'after')) {
      if (within(after, 'MemberExpression').some((member) => keyOf(member) === 'value'))
        context.report(
          after,
          /sendMessageStream|resubscribeTask/.test(fileOf(after).textOf(after)) ? 'blocker' : 'check',
          "For streams, an interceptor's `result.value` is now `{ payload: { $case, value } }`, and `setTaskPushNotificationConfig` is named `createTaskPushNotificationConfig`.",
        );
    }
  },
  run(file, context) {
    for (const { name, node, isTransport, unused } of removedImportsIn(file))
      if (isTransport && !unused)
        context.report(
          node,
          'blocker',
          `\`${name}\` is no longer exported. Get a transport from its factory's \`create(url, card)\`, or a client from \`ClientFactory\`.`,
        );
    for (const call of methodCalls(file, ['A2AClient'], 'callExtensionMethod'))
      context.report(
        call,
        'blocker',
        '`callExtensionMethod` is gone. Post the JSON-RPC request to the agent yourself.',
      );
  },
});
