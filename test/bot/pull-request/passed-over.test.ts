import { expect, it } from 'vitest';
import { manifest, single } from '../support/world.js';

it.each([
  ['mcp-v2/alias', { old: 'npm:@modelcontextprotocol/sdk@^1.20.0' }],
  ['mcp-v2/v1-boundary', { fastmcp: '^4.20.0' }],
  ['a2a-v1/constraint', { '@a2a-js/sdk': 'latest' }],
])('keeps an issue for %s, and does not call the repository current', async (rule, dependencies) => {
  const { repo, run, writesOfRun } = await single({ 'package.json': manifest(dependencies) });
  expect((await run()).state).toBe('blocked');
  expect(repo.issues()).toMatchObject([{ body: expect.stringContaining(rule) }]);
  expect(await writesOfRun()).toEqual([]);
});
