import type { Migration } from '../kit/migration.js';
import { EXT_APPS, RELEASES, TARGETS, V1 } from '../mcp/targets.js';
import { FRAMEWORKS } from './frameworks/table.js';
import { NEXT_STEP } from './next-step.js';
import { plansFor } from './zod/modes.js';

export const mcpV2: Migration = {
  id: 'mcp-v2',
  title: 'the MCP SDK to v2',
  ecosystem: 'npm',
  detects: { name: V1, versions: '<2' },
  carriers: FRAMEWORKS.filter(({ carrier }) => carrier).map(({ name, v1, v2 }) => ({
    name,
    versions: v1,
    release: v2?.release,
  })),
  replacedBy: Object.keys(TARGETS),
  releases: RELEASES,
  prefers: { '@hono/node-server': '^1.19.9' },
  companions: [{ name: EXT_APPS, versions: '<2' }],
  target: 'v2',
  why: 'v2 replaces v1, which cannot speak the 2026 protocol.',
  fixesEnd: { of: 'v1', on: '2027-01-27' },
  afterwards: NEXT_STEP,
  settings: {
    zod: {
      description:
        'Which MCP schemas move to zod 4: those proven to behave the same (`auto`), none (`keep`), or all that can (`upgrade`).',
      default: 'auto',
      choices: ['auto', 'keep', 'upgrade'],
    },
  },
  plans: plansFor,
  speaks: '2025 only',
  load: async () => (await import('./transform.js')).transform,
};
