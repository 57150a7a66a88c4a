import { afterAll, afterEach } from 'vitest';
import { takeRefusals } from './refusals.js';

// The product may catch a refused connection and carry on. The test fails all the same.
function failOnRefusals(): void {
  const hosts = takeRefusals();
  if (hosts.length > 0) throw new Error(`This test reached past loopback, for ${hosts.join(', ')}.`);
}

if (!process.env.LOOPBACK_GUARD_LOG) throw new Error('The loopback guard is not loaded: see vitest.config.ts.');
afterEach(failOnRefusals);
afterAll(failOnRefusals);
