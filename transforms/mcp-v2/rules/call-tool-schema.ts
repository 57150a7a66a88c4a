import { removeItems } from '../../kit/js/rewrite/lists.js';
import { defineRule } from '../../kit/js/rule.js';
import { closest, is, isUndefined, type Node, receiverOf } from '../../kit/js/syntax/nodes.js';
import { forwardingOf } from '../requests/call-tool-override.js';
import { anyVersion, isMixed, isOnV2 } from '../sdk.js';

const isDefault = (schema: Node): boolean =>
  isUndefined(schema) || /^(Compatibility)?CallToolResultSchema$/.test(anyVersion.exportNameOf(schema) ?? '');

export const callToolSchema = defineRule({
  id: 'mcp-v2/call-tool-schema',
  title: '`callTool()` loses its schema argument',
  why: "v2's `callTool()` takes `(params, options)`. A result schema would be read as the options, and the real options would be ignored.",
  before: 'await client.callTool(params, CallToolResultSchema, { timeout: 500 });',
  after: 'await client.callTool(params, { timeout: 500 });',
  run(file, context) {
    for (const call of anyVersion.callsTo(file, ['Client'], 'callTool')) {
      const [params, schema, options] = call.arguments;
      const receiver = receiverOf(call) ?? call;
      if (isOnV2(receiver) && !options && !(schema && anyVersion.exportNameOf(schema))) continue;
      const forwarded = forwardingOf(closest(call, 'ClassMethod'))?.uses ?? [];
      if (params && forwarded.includes(params)) continue;
      if (is(params, 'SpreadElement') || is(schema, 'SpreadElement')) {
        context.report(
          call,
          'blocker',
          '`callTool()` now takes `(params, options)`. Make sure that the spread arguments hold no result schema.',
        );
      } else if (schema && (isDefault(schema) || forwarded.includes(schema)) && !isMixed(receiver)) {
        removeItems(context, schema);
      } else if (schema) {
        context.report(
          schema,
          'blocker',
          '`callTool()` no longer takes a schema, and would read this as its options. Remove it and parse the result yourself.',
        );
      }
    }
  },
});
