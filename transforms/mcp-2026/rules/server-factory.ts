import { defineRule } from '../../kit/js/rule.js';
import { entriesOf } from '../entries/find.js';
import { entryPlansOf } from '../entries/plans.js';

export const serverFactory = defineRule({
  id: 'mcp-2026/server-factory',
  title: 'The server needs a factory',
  why: 'The 2026 entries take a function that builds a new server on each call: for every request on HTTP, and on stdio again when a client probes and falls back. `() => server` fails there. Where the building code cannot be shown safe to repeat, the entry is left on the 2025 protocol.',
  before: "export const server = new McpServer(info);\n// tools.js\nserver.registerTool('add', config, add);",
  after:
    'export function createServer() {\n  const server = new McpServer(info);\n  registerTools(server);\n  return server;\n}',
  runOnProject(project, context) {
    for (const { at, refusal } of entryPlansOf(project).refusals) {
      if (refusal.about !== 'factory') continue;
      const stdio = entriesOf(project).some(
        ({ kind, connects }) => kind === 'stdio' && connects.some((call) => call === at),
      );
      const entry = stdio ? 'serveStdio' : 'createMcpHandler';
      context.report(
        at,
        'blocker',
        `${refusal.message}, so this entry stays on the 2025 protocol. Write a function that builds a new server on each call, with shared state outside it, and pass it to \`${entry}()\`.`,
      );
    }
  },
});
