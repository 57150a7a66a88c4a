import type { CallsProbe } from '../../kit/wire.js';
import { listedIn } from '../wire/listing.js';
import type { NewClient } from './script.js';

/** Calls every tool, prompt and resource that the old code listed, as a client of the 2025 protocol. */
export function callsProbe(newClient?: NewClient): CallsProbe {
  return {
    preload: '#mcp-preload',
    plan: async (before) => (await import('./script.js')).scriptFor(listedIn(before), newClient),
  };
}
