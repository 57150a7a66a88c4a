import type { Migration, Plan } from '../kit/migration.js';
import { SDK } from './targets.js';

const PLANS: readonly Plan[] = [
  { id: 'native', does: 'rewrites the code to the values of 1.x' },
  { id: 'boundary', does: "keeps the code's 0.3 values, and adapts them to 1.x in an `a2a-compat` folder" },
];

export const a2aV1: Migration = {
  id: 'a2a-v1',
  title: 'the A2A SDK to 1.x',
  ecosystem: 'npm',
  detects: { name: SDK, versions: '<1' },
  releases: { uuid: '11.1.1' },
  target: '1.x',
  why: 'Only 1.x speaks version 1.0 of the A2A protocol, so on 0.x peers that require it are out of reach.',
  settings: {
    a2aStyle: {
      description:
        'Whether A2A code is rewritten to 1.x values (`native`) or keeps its 0.3 values behind added modules (`boundary`). `auto` rewrites only where nothing is left to do.',
      default: 'auto',
      choices: ['auto', 'native', 'boundary'],
    },
    a2aLegacyCompat: {
      description: 'Whether a migrated A2A agent keeps serving and calling 0.3 peers.',
      default: true,
    },
  },
  plans: ({ a2aStyle }) => PLANS.filter(({ id }) => id === a2aStyle || a2aStyle === 'auto'),
  load: async () => (await import('./transform.js')).transform,
};
