import { removeItems } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { closest, is, isUndefined, type Node, receiverOf } from '../../kit/syntax.js';
import { forwardingOf } from '../call-tool-override.js';
import { callsTo, exportNameOf, isMixed, isOnV2 } from '../sdk.js';

const isDefault = (schema: Node): boolean =>
  isUndefined(schema) || /^(Compatibility)?CallToolResultSchema$/.test(exportNameOf(schema) ?? '');

export const callToolSchema = defineRule({
  id: 'mcp-v2/call-tool-schema',
  title: '`callTool()` loses its schema argument',
  why: "v2's `callTool()` takes `(params, options)`. A result schema would be read as the options, and the real options would be ignored.",
  before: 'await client.callTool(params, CallToolResultSchema, { timeout: 500 });',
  after: 'await client.callTool(params, { timeout: 500 });',
  readsNewSdk: true,
  run(file) {
    for (const call of callsTo(file, ['Client'], 'callTool')) {
      const [params, schema, options] = call.arguments;
      const receiver = receiverOf(call) ?? call;
      if (isOnV2(receiver) && !options && !(schema && exportNameOf(schema))) continue;
      const forwarded = forwardingOf(closest(call, 'ClassMethod'))?.uses ?? [];
      if (params && forwarded.includes(params)) continue;
      if (is(params, 'SpreadElement') || is(schema, 'SpreadElement')) {
        file.followUp(
          call,
          'blocker',
          '`callTool()` now takes `(params, options)`. Make sure that the spread arguments hold no result schema.',
        );
      } else if (schema && (isDefault(schema) || forwarded.includes(schema)) && !isMixed(receiver)) {
        removeItems(schema);
      } else if (schema) {
        file.followUp(
          schema,
          'blocker',
          '`callTool()` no longer takes a schema, and would read this as its options. Remove it and parse the result yourself.',
        );
      }
    }
  },
});
