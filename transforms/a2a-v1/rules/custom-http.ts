import { defineRule } from '../../kit/js/rule.js';
import { callsOfExport } from '../model/shapes.js';

export const customHttp = defineRule({
  id: 'a2a-v1/custom-http',
  title: '`JsonRpcTransportHandler` refuses 0.3 methods',
  why: "Without the Express handlers, nothing routes by protocol version. 0.3 callers need the compatibility layer's own handler, and the card in its 0.3 form.",
  before: 'const reply = await rpc.handle(body);',
  after: 'const reply = await (isLegacyJsonRpcMethod(body.method) ? legacyRpc : rpc).handle(body, context);',
  run(file, context) {
    const { a2aLegacyCompat } = file.project.settings;
    for (const call of callsOfExport(file, 'JsonRpcTransportHandler'))
      context.report(
        call,
        a2aLegacyCompat ? 'blocker' : 'check',
        'This now answers only 1.0 methods. For 0.3 callers, send requests for which `isLegacyJsonRpcMethod(body.method)` holds to a `LegacyJsonRpcTransportHandler` from `@a2a-js/sdk/compat/v0_3/server`.',
      );
  },
});
