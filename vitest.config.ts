import { defineConfig } from 'vitest/config';

/** The tests that need the registry, the sandbox, PHP or PostgreSQL, or that are slow. */
const FULL_TIER = 'test/**/*.full.test.ts';
const full = process.env.TEST_TIER === 'full';

export default defineConfig({
  test: {
    include: [full ? FULL_TIER : 'test/**/*.test.ts'],
    exclude: ['**/fixtures/**', ...(full ? [] : [FULL_TIER])],
    // The full tier's installs and servers keep the other cores busy.
    maxWorkers: full ? undefined : '100%',
    globalSetup: ['test/global-setup.ts'],
    execArgv: ['--import', new URL('test/guard/preload.mjs', import.meta.url).href],
    setupFiles: ['test/guard/setup.ts'],
    // Many tests install packages or start servers. The limits only catch a hang: no test measures time.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
