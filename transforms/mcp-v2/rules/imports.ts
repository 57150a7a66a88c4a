import { routeImports } from '../../kit/js/rewrite/imports/route.js';
import { defineRule } from '../../kit/js/rule.js';
import { routerFor } from '../imports/homes.js';

export const imports = defineRule({
  id: 'mcp-v2/imports',
  title: 'Imports point at the v2 packages',
  why: 'v2 splits the SDK into `client`, `server`, `core` and adapters, and renames some exports. Each name is routed on its own; one that both `client` and `server` export comes from the package that the file already uses.',
  before: "import { CallToolResultSchema, McpError } from '@modelcontextprotocol/sdk/types.js';",
  after:
    "import { CallToolResultSchema } from '@modelcontextprotocol/core';\nimport { ProtocolError } from '@modelcontextprotocol/server';",
  run(file, context) {
    routeImports(context, file, routerFor(file));
  },
});
