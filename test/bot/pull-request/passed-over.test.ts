import { expect, it } from 'vitest';
import { manifest, single } from '../support/world.js';

it.each([
  ['mcp-v2/alias', { old: 'npm:@modelcontextprotocol/sdk@^1.20.0' }, 'blocked'],
  ['mcp-v2/v1-boundary', { fastmcp: '^4.20.0' }, 'upstream'],
  ['a2a-v1/constraint', { '@a2a-js/sdk': 'latest' }, 'blocked'],
])('keeps an issue for %s, and does not call the repository current', async (rule, dependencies, state) => {
  const { repo, run, writesOfRun } = await single({ 'package.json': manifest(dependencies) });
  expect((await run()).state).toBe(state);
  expect(repo.issues()).toMatchObject([{ body: expect.stringContaining(rule) }]);
  expect(await writesOfRun()).toEqual([]);
});
