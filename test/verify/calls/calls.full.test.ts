import { it as anywhere, expect } from 'vitest';
import { calls } from '../../../src/verify/checks/calls/index.js';
import { wire as wire2026 } from '../../../transforms/mcp-2026/wire/probe.js';
import { mcpWire } from '../../../transforms/mcp-v2/wire.js';
import { hasSandbox } from '../../machine.js';
import { checked } from '../checks.js';

const it = anywhere.runIf(hasSandbox);

const V1 = { '@modelcontextprotocol/sdk': '1.25.3', zod: '3.25.76' };
const V2 = { '@modelcontextprotocol/server': '2.6.0', '@modelcontextprotocol/node': '2.1.2', zod: '4.6.7' };
const SDK = '@modelcontextprotocol/sdk';

/** Changes the imports and nothing else. */
const naively = (source) =>
  source
    .replace(/sdk\/(?:server\/(?:mcp|index)|types)\.js/g, 'server')
    .replace('sdk/server/stdio.js', 'server/stdio')
    .replace('sdk/server/streamableHttp.js', 'node')
    .replaceAll('StreamableHTTPServerTransport', 'NodeStreamableHTTPServerTransport');

/** All the programs share one install. Those in `bin/` are the package's entries. */
async function compared(files, { change = naively, from = V1, wire = mcpWire } = {}) {
  const bin = Object.fromEntries(
    Object.keys(files).flatMap((path) => (path.startsWith('bin/') ? [[path.slice(4), path]] : [])),
  );
  const manifest = (dependencies) => ({ 'package.json': { name: 'p', type: 'module', bin, dependencies } });
  const after = Object.fromEntries(Object.entries(files).map(([path, source]) => [path, change(source)]));
  const { verification, draft } = await checked(
    [calls],
    { ...manifest(from), ...files },
    { ...manifest(V2), ...after },
    { wire, sdk: SDK },
  );
  return { row: verification[0], messages: draft.findings.map(({ file, message }) => `${file}: ${message}`) };
}

const building = (body) => `import { McpServer } from '${SDK}/server/mcp.js';
import { z } from 'zod';
const say = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
export const server = new McpServer({ name: 's', version: '1' });
const tool = (name, shape, handler) => server.registerTool(name, { inputSchema: z.object(shape) }, async (input) => say(await handler(input)));
${body}
`;
const onStdio = (body) => `import { StdioServerTransport } from '${SDK}/server/stdio.js';
${building(body)}await server.connect(new StdioServerTransport());`;
const onHttp = (setup, route) => `import { createServer } from 'node:http';
import { StreamableHTTPServerTransport } from '${SDK}/server/streamableHttp.js';
${building(`let count = 0;\ntool('count', {}, () => ++count);\n${setup}`)}
createServer((req, res) => (async () => { ${route} })().catch(() => res.writeHead(500).end())).listen(0);`;
const unlimited = (source) =>
  naively(source).replace(
    'StdioServerTransport()',
    'StdioServerTransport(undefined, undefined, { maxBufferSize: Infinity })',
  );

it('catches what a naive move to zod 4 and v2 changes, also in tools that have no network', async () => {
  const { row, messages } = await compared({
    'bin/zod.js': onStdio(`
      tool('purge', { room: z.string().min(1).default('') }, ({ room }) => fetch('https://rooms.invalid/' + room));
      tool('rename', z.object({ colour: z.string().default('red') }).partial().shape, () => new Promise(() => {}));
      tool('open', { pin: z.string().optional().refine(Boolean) }, () => 'open');
      const Page = z.object({ size: z.number().default(10) }).partial();
      tool('own', {}, (input) => fetch('https://pages.invalid/?' + new URLSearchParams(Page.parse(input))));`),
    'bin/sessions.js': onHttp(
      'const open = new Map();',
      `const id = req.headers['mcp-session-id'] ?? String(open.size);
      if (!open.has(id)) {
        open.set(id, new StreamableHTTPServerTransport({ sessionIdGenerator: () => id }));
        await server.connect(open.get(id));
      }
      await open.get(id).handleRequest(req, res);`,
    ),
    'bin/stateless.js': onHttp(
      'const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });\nawait server.connect(transport);',
      'await transport.handleRequest(req, res);',
    ),
  });
  expect(row.status).toBe('failed');
  for (const message of [
    /^bin\/zod.js: .*`tool purge` with `{}` differs in whether its input is accepted.*Now: `error result: fetch failed`/,
    /^bin\/zod.js: .*`tool rename` with `{}` differs in what its handler is given. Before: `{}`. Now: `{"colour":"red"}`/,
    /^bin\/zod.js: .*`tool open` with `{}` differs in whether its input is accepted/,
    /^bin\/zod.js: .*`tool own` with `{}` differs in the request that its handler sends.*\?size=10/,
    /^bin\/zod.js: .*with 10.5 MiB of data differs in whether it is served/,
    /^bin\/sessions.js: .*`method initialize` from a second client differs in whether it is served/,
    /^bin\/stateless.js: .*`tool count` with `{}` differs in how it ends. Before: `result: 1`. Now: `no answer`/,
  ])
    expect(messages).toContainEqual(expect.stringMatching(message));
});

it('calls a server that is only exported', async () => {
  const { messages } = await compared({
    'pair.js': building(`server.registerTool('where', { outputSchema: z.object({ at: z.tuple([z.string()]) }) },
      () => ({ content: [], structuredContent: { at: ['here'] } }));`),
    'refined.js': building(
      "tool('edit', { a: z.object({ b: z.string() }).refine(Boolean).partial() }, () => 1);",
    ).replace("'zod'", "'zod/v4'"),
    'private.js': building('').replace('export ', ''),
  });
  expect(messages).toEqual([
    expect.stringMatching(/^pair.js: .*`tool where`.*Now: `a result that v1 clients reject/),
    expect.stringMatching(/^refined.js: .*answered before the migration, and now it exited/),
  ]);
});

it('passes a server that is noisy, keeps files, hangs and exits, in CommonJS too', async () => {
  const tools = `
    tool('roll', { sides: z.number().int().min(2).max(6) }, ({ sides }) => ({ face: Math.ceil(Math.random() * sides), at: new Date() }));
    tool('save', { text: z.string() }, ({ text }) => { fs.appendFileSync('notes', text); return fs.readFileSync('notes', 'utf8'); });
    tool('sizes', {}, () => fs.readdirSync('.').map((name) => fs.statSync(name).size));
    tool('fields', {}, () => Object.keys(server));
    tool('trace', {}, () => new Error('here').stack);
    tool('parse', { a: z.string() }, (input) => z.object({ a: z.string().min(3) }).parse(input));
    tool('hang', { ms: z.number() }, () => new Promise(() => {}));
    tool('quit', {}, () => process.exit(3));
    server.registerPrompt('greet', { argsSchema: { name: z.string() } }, ({ name }) => ({ messages: [{ role: 'user', content: { type: 'text', text: name } }] }));
    server.registerResource('home', 'site://home', {}, (uri) => ({ contents: [{ uri: uri.href, text: 'Home' }] }));`;
  const source = `import fs from 'node:fs';\n${onStdio(tools)}`;
  const commonJs = source
    .replace(/import (.*) from (.*);/g, 'const $1 = require($2);')
    .replace(/export |await (?=server)/g, '');
  const { row, messages } = await compared(
    { 'bin/noisy.js': source, 'bin/noisy.cjs': commonJs },
    { change: unlimited },
  );
  expect(messages).toEqual([]);
  expect(row).toEqual({
    check: 'calls',
    status: 'passed',
    detail: expect.stringMatching(
      /^`bin\/noisy.js` takes \d\d calls as before; `bin\/noisy.cjs` takes \d\d calls as before$/,
    ),
  });
});

it('holds a 2026 client to what a 2025 client got, and so finds a guard that the new path passes by', async () => {
  const before = `import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
function build() {
  const server = new McpServer({ name: 's', version: '1' });
  const inputSchema = z.object({ shelf: z.string().meta({ 'x-mcp-header': 'Shelf' }) });
  for (const name of ['look', 'clear']) server.registerTool(name, { inputSchema }, ({ shelf }) => ({ content: [{ type: 'text', text: shelf }] }));
  server.registerResource('home', 'site://home', {}, (uri) => ({ contents: [{ uri: uri.href, text: 'Home' }] }));
  return server;
}
createServer(async (req, res) => {
  const body = await json(req);
  // FORK
  if (body.params?.name === 'clear') return res.end(JSON.stringify({ id: body.id, error: { code: -32000, message: 'Read only' } }));
  const transport = new NodeStreamableHTTPServerTransport();
  await build().connect(transport);
  await transport.handleRequest(req, res, body);
}).listen(0);`;
  const fork = "if (req.headers['mcp-method']) return toNodeHandler(createMcpHandler(build))(req, res, body);";
  const { messages } = await compared(
    { 'bin/guard.js': before },
    { from: V2, wire: wire2026, change: (source) => source.replace('// FORK', fork) },
  );
  expect(messages).toEqual([
    expect.stringMatching(/`tool clear` with .* by a 2026-07-28 client differs .* Before: `error -32000: Read only`/),
  ]);
});
