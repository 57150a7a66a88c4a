import type { Migration } from '../kit/migration.js';
import { SCOPE } from '../mcp/targets.js';
import { protocolsOf } from './scan/protocols.js';

export const mcp2026: Migration = {
  id: 'mcp-2026',
  title: 'the MCP server to protocol 2026-07-28',
  ecosystem: 'npm',
  detects: { name: `${SCOPE}server`, versions: '>=2.0.0-0' },
  target: 'protocol 2026-07-28',
  why: 'A client that speaks only 2026-07-28 cannot use a server without it.',
  optIn: true,
  command: {
    word: 'adopt-2026',
    refusal: 'This needs an MCP server that is on the v2 packages. Merge that migration first, then ask again.',
  },
  protocols: async (tree, packages) => protocolsOf(tree, packages),
  load: async () => (await import('./transform.js')).transform,
};
