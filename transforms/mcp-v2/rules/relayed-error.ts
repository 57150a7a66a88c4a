import { functionsOf } from '../../kit/js/analysis/origins.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { CALLS, within } from '../../kit/js/syntax/nodes.js';
import { isHandled, isRequest } from '../errors/caught.js';
import { v1 } from '../sdk.js';

export const relayedError = defineRule({
  id: 'mcp-v2/relayed-error',
  title: 'A proxy passes on an upstream failure',
  why: 'An upstream timeout has no JSON-RPC number any more, so a handler that lets it through answers -32603 where it answered -32001. An upstream -32002 leaves as -32602. Other codes, and `data`, pass as before.',
  before: 'server.setRequestHandler(CallToolRequestSchema, ({ params }) => upstream.callTool(params));',
  after:
    "server.setRequestHandler('tools/call', ({ params }) =>\n  upstream.callTool(params).catch((error) => {\n    throw error.code === SdkErrorCode.RequestTimeout ? new ProtocolError(-32001, error.message) : error;\n  }),\n);",
  once: true,
  run(file, context) {
    if (isTestFile(file.path)) return;
    const handlers = v1
      .callsTo(file, ['Server'], 'setRequestHandler')
      .flatMap((call) => call.arguments.slice(1))
      .flatMap(functionsOf);
    for (const call of handlers.flatMap((handler) => within(handler, ...CALLS))) {
      if (!isRequest(call) || isHandled(call) || !v1.pathsOf(call.callee).some((path) => path.startsWith('Client#')))
        continue;
      context.report(
        call,
        'check',
        'When an upstream request times out, your callers now get -32603 where they got -32001, and an upstream -32002 reaches them as -32602. If they rely on -32001, catch `SdkError` here and throw a `ProtocolError` with it.',
      );
    }
  },
});
