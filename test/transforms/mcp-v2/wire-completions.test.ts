import { expect, test } from 'vitest';
import { mcpWire } from '../../../transforms/mcp-v2/wire.js';

const NONE = { completion: { values: [], hasMore: false } };
const NO_MATCH = { completion: { values: [], total: 0, hasMore: false } };

/** A server that declares `completions` whatever it has, as 1.12 to 1.24 do. */
async function isReliedOn(complete: (argument: string) => object | undefined) {
  const results: Record<string, object> = {
    initialize: { protocolVersion: '2025-06-18', capabilities: { prompts: {}, resources: {}, completions: {} } },
    'prompts/list': { prompts: [{ name: 'trip', arguments: [{ name: 'city' }] }] },
    'resources/list': { resources: [] },
    'resources/templates/list': { resourceTemplates: [{ name: 'note', uriTemplate: 'note://{id}{?from,to}' }] },
  };
  const seen = await mcpWire.observe(
    {
      async request(method, params) {
        const result = results[method] ?? complete(Object(params).argument.name);
        return result && { result };
      },
      notify() {},
      fetch: async () => undefined,
      restart: async () => {},
    },
    'before',
  );
  expect(seen?.facts.has('capability prompts')).toBe(true);
  return seen?.facts.has('capability completions');
}

test('a server with no completer may lose the capability', async () => {
  expect(await isReliedOn(() => NONE)).toBe(false);
});

test.for(['city', 'id', 'to'])('a completer of %s keeps it, though it suggests nothing yet', async (name) => {
  expect(await isReliedOn((argument) => (argument === name ? NO_MATCH : NONE))).toBe(true);
});

test('a completer that does not answer keeps it', async () => {
  expect(await isReliedOn(() => undefined)).toBe(true);
});
