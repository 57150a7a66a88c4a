import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['**/fixtures/**'],
    globalSetup: ['test/global-setup.ts'],
    execArgv: ['--import', new URL('test/guard/preload.mjs', import.meta.url).href],
    setupFiles: ['test/guard/setup.ts'],
    // Many tests install packages or start servers. The limits only catch a hang: no test measures time.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
