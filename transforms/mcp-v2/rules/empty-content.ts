import { functionsOf } from '../../kit/js/analysis/origins.js';
import { appendItems } from '../../kit/js/rewrite/lists.js';
import { defineRule } from '../../kit/js/rule.js';
import { hasSpread, is, keysOf, returnsOf, unwrap } from '../../kit/js/syntax/nodes.js';
import { callsOn } from '../compat/peers.js';

export const emptyContent = defineRule({
  id: 'mcp-v2/empty-content',
  title: 'A result with only structured content gains no text',
  why: 'Where a tool returns `structuredContent` and no `content`, v2 adds the data a second time, as text. Callers of v1 got an empty list.',
  before: 'return { structuredContent: totals };',
  after: 'return { structuredContent: totals, content: [] };',
  runOnProject(project, context) {
    const registrations = callsOn(project, ['McpServer'], 'tool', 'registerTool');
    const handlers = new Set(registrations.flatMap((call) => call.arguments.slice(-1).flatMap(functionsOf)));
    for (const result of [...handlers].flatMap(returnsOf).map(unwrap)) {
      if (!is(result, 'ObjectExpression') || hasSpread(result)) continue;
      const keys = keysOf(result);
      if (keys.includes('structuredContent') && !keys.includes('content')) appendItems(context, result, 'content: []');
    }
  },
});
