import { defineRule } from '../../kit/js/rule.js';
import { CLASSES } from '../../kit/js/syntax/nodes.js';
import { isTestFile } from '../../kit/migration.js';
import { v1 } from '../sdk.js';

export const legacySse = defineRule({
  id: 'mcp-v2/legacy-sse',
  title: 'The SSE server transport is in a frozen package',
  why: 'Streamable HTTP replaced the two-endpoint SSE transport. `SSEServerTransport` works as before from `server-legacy`, which gets no new features. The client transport is not affected.',
  before: "import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';",
  after: "import { SSEServerTransport } from '@modelcontextprotocol/server-legacy/sse';",
  run(file, context) {
    const bases = file.find(...CLASSES).map(({ superClass }) => superClass);
    const first =
      v1.constructions(file, 'SSEServerTransport')[0] ?? bases.find((base) => v1.mayBe(base, 'SSEServerTransport'));
    if (!first || isTestFile(file.path)) return;
    context.report(
      first,
      'info',
      '`SSEServerTransport` works as before, from the frozen `@modelcontextprotocol/server-legacy`. Remove this route once your clients use Streamable HTTP.',
    );
  },
});
