import { expect, test } from 'vitest';
import { mcp2026 } from '../../../transforms/mcp-2026/index.js';
import { migrateFiles } from '../kit/fixture-runner.js';
import { manifest } from './manifest.js';

const route = (step, condition = '') => `import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { isInitializeRequest, McpServer } from '@modelcontextprotocol/server';
import express from 'express';
import { limiter, settings, store } from 'company';

function assertLicensed() {
  if (Date.now() > settings.paidUntil) throw new Error('The licence has run out.');
}
function count() {
  settings.opened += 1;
}
const open = new Map();
express().post('/mcp', express.json(), async (req, res) => {
  const id = req.get('mcp-session-id');
  let transport = open.get(id);
  if (!transport) {
    if (!isInitializeRequest(req.body)${condition}) return void res.sendStatus(400);
    ${step}
    transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (made) => void open.set(made, transport),
    });
    await new McpServer({ name: 'lift', version: '1.0.0' }).connect(transport);
  }
  await transport.handleRequest(req, res, req.body);
});`;

async function migrated(source) {
  const input = new Map([
    ['package.json', JSON.stringify(manifest)],
    ['index.js', source],
  ]);
  const { files, findings } = await migrateFiles(mcp2026, input);
  const blockers = findings.filter(({ severity }) => severity === 'blocker').map(({ message }) => message);
  return { forked: files.get('index.js')?.includes('isLegacyRequest') ?? false, blockers };
}

test.each([
  ['a switch', route('if (settings.maintenance) return void res.sendStatus(503);'), 18],
  ['a throw', route("if (process.env.CLOSED) throw new Error('Closed');"), 18],
  ['a mode', route("switch (settings.mode) { case 'off': return void res.end(); }"), 18],
  ['a helper that throws', route('assertLicensed();'), 18],
  ['a library that may reject', route("await limiter.consume('all');"), 18],
  ['half of a test of the session', route('', ' || settings.draining'), 17],
])('%s inside the session handling keeps the route as it is', async (_, source, line) => {
  expect(await migrated(source)).toEqual({
    forked: false,
    blockers: [expect.stringContaining(`\`index.js:${line}\` may turn a request away`)],
  });
});

test.each([
  'count();',
  "if (settings.verbose) console.error('A new session');",
  'await store.forget(id);',
  'if (open.size > 100) return void res.sendStatus(503);',
])('%s is no guard that a request without a session needs', async (step) => {
  expect(await migrated(route(step))).toEqual({ forked: true, blockers: [] });
});
