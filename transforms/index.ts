import type { Migration } from './kit/migration.js';

/** In the order in which they run: a later one sees what the earlier ones wrote. */
export const migrations: readonly Migration[] = [];
