import type { Migration } from '../kit/migration.js';

export const mcpPhpV2: Migration = {
  id: 'mcp-php-v2',
  title: 'the PHP MCP SDK to v2',
  ecosystem: 'composer',
  detects: { name: 'logiscape/mcp-sdk-php', versions: '<2' },
  releases: { 'logiscape/mcp-sdk-php': '2.0.1' },
  target: 'v2',
  why: 'Only v2 speaks protocol 2026-07-28, and it still serves earlier clients.',
  load: async () => (await import('./transform.js')).transform,
};
