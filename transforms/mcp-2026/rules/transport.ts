import { defineRule } from '../../kit/rule.js';
import { followUp } from '../../kit/source-file.js';
import { adoptionOf } from '../adoption.js';
import { entriesOf, modernCalls, otherConnects } from '../entries.js';
import { isSdk } from '../sdk.js';

export const transport = defineRule({
  id: 'mcp-2026/transport',
  title: 'A transport stays on the 2025 protocol',
  why: 'A server that is connected to a transport by hand speaks only the 2025 protocol. HTTP+SSE has no 2026 form at all, and a `connect()` that takes one of several transports must be split first.',
  before: "await server.connect(new SSEServerTransport('/messages', res));",
  after: "app.post('/mcp', (req, res) => mcp(req, res, req.body));",
  runOnProject(project) {
    for (const { at, refusal } of adoptionOf(project).refusals) {
      if (refusal.about === 'transport')
        followUp(at, 'blocker', `${refusal.message}. Until then this entry stays on the 2025 protocol.`);
    }
    const hasAnother = entriesOf(project).length + modernCalls(project, /^(serveStdio|createMcpHandler)$/).length > 0;
    for (const call of otherConnects(project)) {
      const isSse = call.arguments.some((argument) => isSdk(argument, /^SSEServerTransport#$/));
      const what = isSse ? 'HTTP+SSE has no 2026 form' : 'This transport is not one of the 2026 entries';
      const severity = hasAnother ? (isSse ? 'info' : 'check') : 'blocker';
      followUp(
        call,
        severity,
        `${what}, so it serves 2025 clients only. For others, use \`createMcpHandler(factory)\` or \`serveStdio(factory)\`.`,
      );
    }
  },
});
