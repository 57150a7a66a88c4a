import { expect, test } from 'vitest';
import { mcpV2 } from '../../../transforms/mcp-v2/index.js';
import { migrateFiles } from '../kit/fixture-runner.js';

const PRELUDE = `import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import express from 'express';
const app = express();
const build = () => new McpServer({ name: 'a', version: '1' });
`;
const SERVE = `const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
await server.connect(transport);
await transport.handleRequest(req, res, req.body);`;

async function helpersIn(code: string, { version = '1.25.3', path = 'app.js' } = {}) {
  const manifest = { type: 'module', dependencies: { '@modelcontextprotocol/sdk': version } };
  const input = new Map([
    ['package.json', JSON.stringify(manifest)],
    [path, PRELUDE + code],
  ]);
  const { files } = await migrateFiles(mcpV2, input);
  return files.get(path)?.match(/\b(connectShared|reusable)(?=\()/g) ?? [];
}

test.each(
  Object.entries({
    'a module': `const server = build(); app.post('/', async (req, res) => { ${SERVE} });`,
    'a parameter': `export function mount(app, server) { app.post('/', async (req, res) => { ${SERVE} }); } mount(app, build());`,
    'another package': `/** @param {McpServer} server */
    export function mount(server) { app.post('/', async (req, res) => { ${SERVE} }); }`,
    'an exported handler': `const server = build(); export async function POST(req, res) { ${SERVE} }`,
    'a wrapped handler': `const guard = (fn) => (req, res, next) => fn(req, res).catch(next);
    const server = build(); app.post('/', guard(async (req, res) => { ${SERVE} }));`,
    'a field': `class Host { mcp = build(); async handle(req, res) { const server = this.mcp; ${SERVE} } }
    const host = new Host(); app.post('/', (req, res) => host.handle(req, res));`,
    'a lazy variable': `let server; app.post('/', async (req, res) => { server ??= build(); ${SERVE} });`,
    'a lazy getter': `let kept; function get() { if (kept) return kept; const made = build(); kept = made; return made; }
    app.post('/', async (req, res) => { const server = get(); ${SERVE} });`,
    'a cache': `const servers = new Map(); app.post('/:id', async (req, res) => {
    if (!servers.has(req.params.id)) servers.set(req.params.id, build());
    const server = servers.get(req.params.id); ${SERVE} });`,
    'a module, over SSE': `const server = build(); app.get('/', (req, res) => server.connect(new SSEServerTransport('/m', res)));`,
    'a module, over sockets': `const server = build(); app.on('connection', (socket) => server.connect(wrap(socket)));`,
  }),
)('a server that comes from %s is shared', async (_, code) => {
  expect(await helpersIn(code)).toEqual(['connectShared']);
});

test.each(
  Object.entries({
    'each request builds its own': `app.post('/', async (req, res) => { const server = build(); ${SERVE} });`,
    'a request picks a kind to build': `app.post('/', async (req, res) => {
    let server; if (req.query.admin) server = build(); else server = build(); ${SERVE} });`,
    'each session builds its own': `const sessions = {}; app.post('/', async (req, res) => {
    if (!sessions[req.query.id]) {
      sessions[req.query.id] = { server: build(), transport: new StreamableHTTPServerTransport({ sessionIdGenerator: () => 'id' }) };
      await sessions[req.query.id].server.connect(sessions[req.query.id].transport);
    }
    await sessions[req.query.id].transport.handleRequest(req, res, req.body); });`,
    'a session is an object': `class Session { mcp = build(); async handle(req, res) { const server = this.mcp; ${SERVE} } }
    app.post('/', (req, res) => new Session().handle(req, res));`,
    'the body is read first': `app.post('/', (req, res) => { const server = build(); req.on('end', async () => { ${SERVE} }); });`,
    'stdio and HTTP use one factory': `if (process.env.STDIO) await build().connect(new StdioServerTransport());
    app.post('/', async (req, res) => { const server = build(); ${SERVE} });`,
    'only one of two transports is chosen': `const server = build(); export async function main(pair) {
    if (pair) { await server.connect(pair); return; }
    await server.connect(new StdioServerTransport()); }`,
    'it is connected only if it is not': `const server = build();
    app.post('/', async () => { if (!server.isConnected()) await server.connect(own); });`,
    'the one transport has a session': `const server = build();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => 'id' });
    await server.connect(transport); app.all('/', (req, res) => transport.handleRequest(req, res, req.body));`,
  }),
)('nothing is added where %s', async (_, code) => {
  expect(await helpersIn(code)).toEqual([]);
});

test('a release that refused sharing as v2 does needs no help', async () => {
  const code = `const server = build(); app.post('/', async (req, res) => { ${SERVE} });`;
  expect(await helpersIn(code, { version: '1.26.0' })).toEqual([]);
});

test('every connection of a shared server goes the same way', async () => {
  const code = `const server = build(); await server.connect(new StdioServerTransport());
    app.post('/', async (req, res) => { ${SERVE} });`;
  expect(await helpersIn(code)).toEqual(['connectShared', 'connectShared']);
});

test('tests share a server unless they close it', async () => {
  const code = `const server = build(); beforeEach(() => server.connect(InMemoryTransport.createLinkedPair()[0]));`;
  expect(await helpersIn(code, { path: 'app.test.js' })).toEqual(['connectShared']);
  expect(await helpersIn(`${code} afterEach(() => server.close());`, { path: 'app.test.js' })).toEqual([]);
});

test.each([
  '{ sessionIdGenerator: undefined }',
  '',
  '{ sessionIdGenerator: process.env.IDS ? () => "id" : undefined }',
])('one transport made with (%s) takes many requests', async (options) => {
  const code = `const transport = new StreamableHTTPServerTransport(${options}); await build().connect(transport);
    app.post('/', (req, res) => transport.handleRequest(req, res));`;
  expect(await helpersIn(code)).toEqual(['reusable']);
});
