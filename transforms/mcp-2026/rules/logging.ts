import { defineRule } from '../../kit/js/rule.js';
import { readsOf } from '../sdk.js';

export const logging = defineRule({
  id: 'mcp-2026/logging',
  title: 'Log messages are sent only on request',
  why: 'The 2026 protocol has no `logging/setLevel`. A client gets log messages only for a request in which it names a level.',
  before: "await ctx.mcpReq.log('info', 'Started');",
  after: "console.error('Started');",
  once: true,
  run(file, context) {
    for (const node of [
      ...readsOf(file, /^(Mcp)?Server#$/, /^sendLoggingMessage$/),
      ...readsOf(file, /\.mcpReq$/, /^log$/),
    ])
      context.report(
        node,
        'info',
        'A 2026 client gets log messages only for requests that name a `logLevel`. Write to stderr what must always be seen.',
      );
  },
});
