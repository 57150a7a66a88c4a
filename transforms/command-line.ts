import type { ProbeSuite } from './kit/wire.js';
import { SCOPE } from './mcp/targets.js';

// What the commands say of particular SDKs. `--help` loads this file, so it loads no migration.

/** Completes "No outdated … SDK found." */
export const SDK_FAMILIES = 'MCP or A2A';

/** Heads the part of an organisation's overview that says which revisions each server speaks. */
export const PROTOCOL_HEADING = 'MCP protocol';

/** For the examples in `--help`, and for the package that `doctor` asks the registry for. */
export const SAMPLE = {
  migration: 'mcp-v2',
  rule: 'mcp-v2/oauth-issuer-binding',
  package: `${SCOPE}server`,
  repositories: 'mcp-*',
};

export const PROBE = {
  description: 'check that an MCP server speaks protocol 2026-07-28; calls none of its tools',
  sampleUrl: 'http://localhost:3000/mcp',
  load: async (): Promise<ProbeSuite> => (await import('./mcp-2026/wire/suite.js')).suite,
};
