// In two files, so that two cores share the work.
import { vi } from 'vitest';
import { testHistories } from './histories.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));
vi.mock('../../../src/github/clone.js', () => import('./clone.js'));
vi.mock('../../../src/github/trees.js', () => import('./trees.js'));
vi.mock('node:timers/promises', () => import('../support/short-waits.js'));

testHistories(1, 525);
