import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client as NewClient, StreamableHTTPClientTransport as NewHttp } from '@modelcontextprotocol/client';
import { StdioClientTransport as NewStdio } from '@modelcontextprotocol/client/stdio';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { Client as OldClient } from 'mcp-sdk-v1/client/index.js';
import { StreamableHTTPClientTransport as OldHttp } from 'mcp-sdk-v1/client/streamableHttp.js';
import ts from 'typescript';
import { describe, expect, onTestFinished, test } from 'vitest';
import { mcp2026 } from '../../../transforms/mcp-2026/index.js';
import { migrateFiles, readFixtures } from '../kit/fixture-runner.js';
import { manifest } from './manifest.js';

// What the rules write, held against the published packages.

const fixtures = new URL('fixtures/', import.meta.url);
const info = { name: 'test', version: '1.0.0' };
const pinned = () => new NewClient(info, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
const toolsOf = async (client) => (await client.listTools()).tools.map(({ name }) => name);

test('every TypeScript output type-checks', async () => {
  const files = new Map<string, string>();
  for (const { dir, input } of readFixtures(fixtures, manifest)) {
    for (const [path, text] of (await migrateFiles(mcp2026, input)).files)
      if (path.endsWith('.ts')) files.set(join(dir, path), text);
  }
  const options = {
    strict: true,
    skipLibCheck: true,
    noUnusedLocals: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    types: ['node'],
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  host.fileExists = (path) => files.has(path) || ts.sys.fileExists(path);
  const program = ts.createProgram([...files.keys()], options, host);
  expect(ts.formatDiagnostics(program.getSemanticDiagnostics(), host)).toBe('');
}, 180_000);

async function serve(name: string) {
  const { app } = await import(fileURLToPath(new URL(`${name}/output.ts`, fixtures)));
  const listener = app.fetch ? toNodeHandler(app) : app;
  const server = app.fetch || app.use ? createServer(listener) : app;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return new URL(`http://127.0.0.1:${server.address().port}/mcp`);
}

/** The status for a 2026 request. `fetch` cannot set Host. */
async function statusOf(url: URL, headers: Record<string, string>) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const sound = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': 'tools/list',
  };
  const outgoing = request(url, { method: 'POST', headers: { ...sound, ...headers }, agent: false });
  outgoing.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list', params: { _meta } }));
  const [response] = await once(outgoing, 'response');
  response.resume();
  return response.statusCode;
}

describe.each([
  ['stateless-express', false],
  ['stateless-web', false],
  ['legacy-node-http', false],
  ['legacy-sessions', true],
  ['legacy-web', true],
])('%s', (name, sessions) => {
  test('serves both protocols, behind the same key', async () => {
    const url = await serve(name);
    const options = { requestInit: { headers: { 'x-key': 'k' } } };
    const [old, current, transport] = [new OldClient(info), pinned(), new OldHttp(url, options)];
    await old.connect(transport);
    await current.connect(new NewHttp(url, options));
    expect([await toolsOf(old), await toolsOf(current)]).toEqual([['timetable'], ['timetable']]);
    expect(transport.sessionId !== undefined).toBe(sessions);
    await Promise.all([old.close(), current.close()]);
    expect(await statusOf(url, { 'x-key': 'guess' })).toBe(401);
  });
});

test("the transport's Host and Origin lists guard 2026 requests too", async () => {
  const url = await serve('legacy-host-check');
  const allowed = { host: 'ferry.example', origin: 'https://ferry.example' };
  expect(await statusOf(url, allowed)).toBe(200);
  expect(await statusOf(url, { host: allowed.host })).toBe(200);
  expect(await statusOf(url, { ...allowed, host: 'other.example' })).toBe(403);
  expect(await statusOf(url, { ...allowed, origin: 'https://other.example' })).toBe(403);
});

test('a malformed Host header is refused as before, and ends nothing', async () => {
  const url = await serve('legacy-node-http');
  expect(await statusOf(url, { 'x-key': 'k', host: 'not a host' })).toBe(400);
  expect(await statusOf(url, { 'x-key': 'k' })).toBe(200);
});

test('a stdio server answers a client of either protocol', async () => {
  const args = ['--import', 'tsx', fileURLToPath(new URL('stdio-module/output.ts', fixtures))];
  for (const client of [new NewClient(info), pinned()]) {
    await client.connect(new NewStdio({ command: process.execPath, args, stderr: 'ignore' }));
    expect(await toolsOf(client)).toEqual(['lend', 'north', 'south']);
    await client.close();
  }
}, 120_000);
