import { defineRule } from '../../kit/js/rule.js';
import { entryPlansOf } from '../entries/plans.js';
import { writeReplacement } from '../http/write.js';

export const statelessRoute = defineRule({
  id: 'mcp-2026/stateless-route',
  title: 'A stateless route calls `createMcpHandler()`',
  why: "The handler builds a server for each request and answers both protocols. It takes the transport's place in the route, so middleware and the route's own checks stay in front of it.",
  before:
    "app.post('/mcp', async (req, res) => {\n  const transport = new NodeStreamableHTTPServerTransport();\n  await createServer().connect(transport);\n  await transport.handleRequest(req, res, req.body);\n});",
  after:
    "const mcp = toNodeHandler(createMcpHandler(createServer));\n\napp.post('/mcp', async (req, res) => {\n  await mcp(req, res, req.body);\n});",
  runOnProject(project, context) {
    for (const plan of entryPlansOf(project).replacements) writeReplacement(context.count(plan.handle), plan);
  },
});
