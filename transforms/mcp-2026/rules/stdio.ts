import { defineRule } from '../../kit/js/rule.js';
import { entryPlansOf } from '../entries/plans.js';
import { writeStdio } from '../stdio/write.js';

export const stdio = defineRule({
  id: 'mcp-2026/stdio',
  title: 'A stdio server starts with `serveStdio()`',
  why: '`connect()` speaks only the 2025 protocol. `serveStdio()` tells from the first message which one the client speaks, and builds a server for it. The statements that build the server become its factory; state that they share with other code stays where it is.',
  before:
    "const server = new McpServer(info);\nserver.registerTool('add', config, add);\nawait server.connect(new StdioServerTransport());",
  after:
    "function createServer() {\n  const server = new McpServer(info);\n  server.registerTool('add', config, add);\n  return server;\n}\nserveStdio(createServer);",
  runOnProject(project, context) {
    for (const plan of entryPlansOf(project).stdio) writeStdio(context.count(plan.connect), plan);
  },
});
