import { defineRule } from '../../kit/js/rule.js';
import { constructs } from '../sdk.js';

export const clientNegotiation = defineRule({
  id: 'mcp-2026/client-negotiation',
  title: 'A client stays on the 2025 protocol',
  why: "A client asks for the new protocol only when told to. `mode: 'auto'` probes with `server/discover` and falls back, though not on 401, 403, 5xx or an HTTP timeout; on stdio it starts the server a second time to do so. `{ pin }` never falls back.",
  before: 'new Client(info);',
  after: "new Client(info, { versionNegotiation: { mode: 'auto' } });",
  once: true,
  run(file, context) {
    const { flow } = file.project;
    for (const call of file.find('NewExpression').filter((node) => constructs(node, /^Client$/))) {
      const options = call.arguments[1];
      if (options && flow.member(flow.sources(options), 'versionNegotiation').length > 0) continue;
      context.report(
        call,
        'info',
        "Clients are left alone, and go on speaking the 2025 protocol. To try 2026-07-28 first, pass `versionNegotiation: { mode: 'auto' }`.",
      );
    }
  },
});
