import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { type Call, is, type Node } from '../../kit/js/syntax/nodes.js';
import { isTestFile } from '../../kit/migration.js';
import { CONTEXT, MCP } from '../../mcp/library.js';
import { v1 } from '../sdk.js';

export const contextEscapes = defineRule({
  id: 'mcp-v2/context-escapes',
  title: 'A handler context goes to code that cannot be seen',
  why: 'Whatever receives the context still reads the flat v1 fields, and now finds them `undefined`.',
  before: 'plugin.run(args, extra);',
  after: 'plugin.run(args, { signal: extra.mcpReq.signal });',
  run(file, context) {
    if (isTestFile(file.path)) return;
    for (const call of file.calls) {
      const given = leavesSight(call) && call.arguments.find(isContext);
      if (given) {
        context.report(
          given,
          'check',
          'The handler context is passed to code that could not be followed. If that code reads `signal`, `requestId`, `authInfo` or the like, they are now under `mcpReq` and `http`.',
        );
      }
    }
  },
});

const isContext = (node: Node): boolean => is(node, 'Identifier') && v1.mayBe(node, CONTEXT);

function leavesSight(call: Call): boolean {
  const callees = sourcesOf(call.callee);
  if (callees.some(({ kind }) => kind === 'written' || kind === 'module')) return false;
  return !callees.some((value) => value.kind === 'external' && [MCP, 'global'].includes(value.library));
}
