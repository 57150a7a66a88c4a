import type { Migration } from '../kit/migration.js';
import { SDK } from './targets.js';

export const a2aV1: Migration = {
  id: 'a2a-v1',
  title: 'the A2A SDK to 1.x',
  ecosystem: 'npm',
  detects: { name: SDK, versions: '<1' },
  target: '1.x',
  load: async () => (await import('./transform.js')).transform,
};
