import type { Migration } from '../kit/migration.js';
import { SCOPE } from '../mcp/targets.js';
import { protocolsOf } from './protocols.js';

export const mcp2026: Migration = {
  id: 'mcp-2026',
  title: 'the MCP server to protocol 2026-07-28',
  ecosystem: 'npm',
  detects: { name: `${SCOPE}server`, versions: '>=2.0.0-0' },
  target: 'protocol 2026-07-28',
  optIn: true,
  protocols: async (tree, packages) => protocolsOf(tree, packages),
  load: async () => (await import('./transform.js')).transform,
};
