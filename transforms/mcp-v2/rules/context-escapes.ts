import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf } from '../../kit/source-file.js';
import { CALLS, type Call, is, type Node } from '../../kit/syntax.js';
import { CONTEXT, MCP } from '../../mcp/library.js';
import { pathsOf } from '../sdk.js';

export const contextEscapes = defineRule({
  id: 'mcp-v2/context-escapes',
  title: 'A handler context goes to code that cannot be seen',
  why: 'Whatever receives the context still reads the flat v1 fields, and now finds them `undefined`.',
  before: 'plugin.run(args, extra);',
  after: 'plugin.run(args, { signal: extra.mcpReq.signal });',
  run(file) {
    if (isTestFile(file.path)) return;
    for (const call of file.find(...CALLS)) {
      const context = call.arguments.find(isContext);
      if (context && leavesSight(call)) {
        file.followUp(
          context,
          'check',
          'The handler context is passed to code that could not be followed. If that code reads `signal`, `requestId`, `authInfo` or the like, they are now under `mcpReq` and `http`.',
        );
      }
    }
  },
});

const isContext = (node: Node): boolean => is(node, 'Identifier') && pathsOf(node).includes(CONTEXT);

function leavesSight(call: Call): boolean {
  const callees = fileOf(call).project.flow.sources(call.callee);
  if (callees.some(({ kind }) => kind === 'written' || kind === 'module')) return false;
  return !callees.some((value) => value.kind === 'external' && [MCP, 'global'].includes(value.library));
}
