import { routeImports } from '../../kit/imports/route.js';
import { defineRule } from '../../kit/rule.js';
import { isPartOfMock } from '../doubles/mocks.js';
import { homeOf, V1_SPECIFIER, v1ExportsOf } from '../routing.js';

export const namespaceImport = defineRule({
  id: 'mcp-v2/namespace-import',
  title: 'A whole v1 module used as a value',
  why: 'The names of one v1 module now live in several packages, so no single import can stand in for the module object.',
  before: "import * as types from '@modelcontextprotocol/sdk/types.js';\nregister(types);",
  after: "import { ToolSchema } from '@modelcontextprotocol/core';\nregister({ ToolSchema });",
});

export const imports = defineRule({
  id: 'mcp-v2/imports',
  title: 'Imports point at the v2 packages',
  why: 'v2 splits the SDK into `client`, `server`, `core` and adapters, and renames some exports. Each name is routed on its own; one that both `client` and `server` export comes from the package that the file already uses.',
  before: "import { CallToolResultSchema, McpError } from '@modelcontextprotocol/sdk/types.js';",
  after:
    "import { CallToolResultSchema } from '@modelcontextprotocol/core';\nimport { ProtocolError } from '@modelcontextprotocol/server';",
  run(file) {
    routeImports(file, {
      specifiers: V1_SPECIFIER,
      homeOf: (specifier, name) => homeOf(file, specifier, name),
      exportsOf: v1ExportsOf,
      skips: (use) => isPartOfMock(file, use),
      escapes: (node) =>
        file.followUp(
          node,
          'blocker',
          'This module is used as a whole, and v2 spreads its names over several packages. Import the names that are needed one by one.',
          namespaceImport,
        ),
    });
  },
});
