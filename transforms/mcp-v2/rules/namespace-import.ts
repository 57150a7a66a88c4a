import { unroutableModules } from '../../kit/js/rewrite/imports/route.js';
import { defineRule } from '../../kit/js/rule.js';
import { routerFor } from '../imports/homes.js';

export const namespaceImport = defineRule({
  id: 'mcp-v2/namespace-import',
  title: 'A whole v1 module used as a value',
  why: 'The names of one v1 module now live in several packages, so no single import can stand in for the module object.',
  before: "import * as types from '@modelcontextprotocol/sdk/types.js';\nregister(types);",
  after: "import { ToolSchema } from '@modelcontextprotocol/core';\nregister({ ToolSchema });",
  run(file, context) {
    const message =
      'This module is used as a whole, and v2 spreads its names over several packages. Import the names that are needed one by one.';
    for (const source of unroutableModules(file, routerFor(file))) context.report(source, 'blocker', message);
  },
});
