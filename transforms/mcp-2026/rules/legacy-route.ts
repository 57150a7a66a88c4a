import { defineRule } from '../../kit/js/rule.js';
import { entryPlansOf } from '../entries/plans.js';
import { writeFork } from '../http/write.js';

export const legacyRoute = defineRule({
  id: 'mcp-2026/legacy-route',
  title: 'The old route stays for 2025 clients, and others go to a new handler',
  why: "The SDK's own path for 2025 clients has no sessions, event store or JSON responses, so a transport with options is kept for them. Other requests leave the route after its checks and before its session handling. A Host or Origin list on the transport is checked for them too.",
  before:
    "app.post('/mcp', async (req, res) => {\n  const transport = sessions.get(req.get('mcp-session-id')) ?? (await open());\n  await transport.handleRequest(req, res, req.body);\n});",
  after:
    "const mcp = toNodeHandler(createMcpHandler(createServer, { legacy: 'reject' }));\n\napp.post('/mcp', async (req, res) => {\n  const request = await toWebRequest(req, req.body).catch(() => undefined);\n  if (request && !(await isLegacyRequest(request, req.body))) {\n    await mcp(req, res, req.body);\n    return;\n  }\n  const transport = sessions.get(req.get('mcp-session-id')) ?? (await open());\n  await transport.handleRequest(req, res, req.body);\n});",
  runOnProject(project, context) {
    for (const plan of entryPlansOf(project).forks) writeFork(context.count(plan.handle), plan);
  },
});
