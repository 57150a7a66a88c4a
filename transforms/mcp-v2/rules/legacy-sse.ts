import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { CLASSES } from '../../kit/syntax.js';
import { constructions, pathsOf } from '../sdk.js';

export const legacySse = defineRule({
  id: 'mcp-v2/legacy-sse',
  title: 'The SSE server transport is in a frozen package',
  why: 'Streamable HTTP replaced the two-endpoint SSE transport. `SSEServerTransport` works as before from `server-legacy`, which gets no new features. The client transport is not affected.',
  before: "import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';",
  after: "import { SSEServerTransport } from '@modelcontextprotocol/server-legacy/sse';",
  run(file) {
    const bases = file.find(...CLASSES).flatMap(({ superClass }) => superClass ?? []);
    const [first] = [
      ...constructions(file, 'SSEServerTransport'),
      ...bases.filter((base) => pathsOf(base).includes('SSEServerTransport')),
    ];
    if (!first || isTestFile(file.path)) return;
    file.followUp(
      first,
      'check',
      '`SSEServerTransport` works as before, from the frozen `@modelcontextprotocol/server-legacy`. Remove this route once your clients use Streamable HTTP.',
    );
  },
});
