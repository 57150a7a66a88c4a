import { defineRule } from '../../kit/js/rule.js';
import { callsToSdk, connectsToOtherTransports, entriesOf } from '../entries/find.js';
import { entryPlansOf } from '../entries/plans.js';
import { isSdk } from '../sdk.js';

export const transport = defineRule({
  id: 'mcp-2026/transport',
  title: 'A transport stays on the 2025 protocol',
  why: 'A server that is connected to a transport by hand speaks only the 2025 protocol. HTTP+SSE has no 2026 form at all, and a `connect()` that takes one of several transports must be split first.',
  before: "await server.connect(new SSEServerTransport('/messages', res));",
  after: "app.post('/mcp', (req, res) => mcp(req, res, req.body));",
  runOnProject(project, context) {
    for (const { at, refusal } of entryPlansOf(project).refusals) {
      if (refusal.about === 'transport')
        context.report(at, 'blocker', `${refusal.message}. Until then this entry stays on the 2025 protocol.`);
    }
    const hasAnother = entriesOf(project).length + callsToSdk(project, /^(serveStdio|createMcpHandler)$/).length > 0;
    for (const call of connectsToOtherTransports(project)) {
      const isSse = call.arguments.some((argument) => isSdk(argument, /^SSEServerTransport#$/));
      const what = isSse ? 'HTTP+SSE has no 2026 form' : 'This transport is not one of the 2026 entries';
      const besideAnother = isSse ? 'info' : 'check';
      const severity = hasAnother ? besideAnother : 'blocker';
      context.report(
        call,
        severity,
        `${what}, so it serves 2025 clients only. For others, use \`createMcpHandler(factory)\` or \`serveStdio(factory)\`.`,
      );
    }
  },
});
