import type { Migration } from '../kit/migration.js';
import { SDK } from './targets.js';

export const a2aV1: Migration = {
  id: 'a2a-v1',
  title: 'the A2A SDK to 1.x',
  ecosystem: 'npm',
  detects: { name: SDK, versions: '<1' },
  releases: { uuid: '11.1.1' },
  target: '1.x',
  settings: {
    a2aLegacyCompat: {
      description: 'Whether a migrated A2A agent keeps serving and calling 0.3 peers.',
      default: true,
    },
  },
  load: async () => (await import('./transform.js')).transform,
};
