import { defineRule } from '../../kit/js/rule.js';
import { keepErrors } from '../errors/kept.js';
import { relays } from '../errors/reliance.js';

export const relayedError = defineRule({
  id: 'mcp-v2/relayed-error',
  title: 'A proxy passes on an upstream failure with its code',
  why: 'An upstream timeout or closed connection has no JSON-RPC number in v2, so a handler that lets it through would answer -32603, and an upstream -32002 arrives as -32602. The client that the handler uses is made to fail as before.',
  before: 'const upstream = new Client(info);',
  after: 'const upstream = keepErrors(new Client(info));',
  once: true,
  runOnProject(project, context) {
    const calls = relays(project);
    if (calls.length === 0 || keepErrors(context, project)) return;
    for (const call of calls)
      context.report(
        call,
        'check',
        'If this request times out and the error is let through, your callers now get -32603 where they got -32001, and an upstream -32002 reaches them as -32602. If they rely on -32001, catch `SdkError` here and throw a `ProtocolError` with it.',
      );
  },
});
