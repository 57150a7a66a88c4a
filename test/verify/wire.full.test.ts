import { it as anywhere, describe, expect } from 'vitest';
import { mcpWire } from '../../transforms/mcp-v2/wire.js';
import { hasSandbox } from '../machine.js';
import { verified } from './checks.js';

const it = anywhere.runIf(hasSandbox);

/** A server without the SDK, so that nothing has to be installed. The comment marks it as one. */
const handler = (tools) => `// StdioServerTransport
const tools = ${tools};
const answer = ({ id, method }) => JSON.stringify({ jsonrpc: '2.0', id, result: method === 'initialize'
  ? { protocolVersion: '2025-06-18', capabilities: { tools: {} } } : { tools } });
`;
const stdio = (tools, prelude = '') => `import { createInterface } from 'node:readline';
${prelude}
${handler(tools)}
console.log('starting');
createInterface({ input: process.stdin }).on('line', (line) => console.log(answer(JSON.parse(line))));
`;
const http = (tools) => `import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
${handler(tools)}
createServer((request, response) => response.writeHead(404).end()).listen(1999);
createServer(async (request, response) => {
  const body = answer(await json(request));
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write('event: message\\ndata: ' + body + '\\n\\n');
}).listen(0, '::1');
`;
const two = "[{ name: 'add', description: 'Adds' },\n{ name: 'sub' }]";
const run = (before, after, options = {}) =>
  verified(
    { 'package.json': { type: 'module', bin: 'dist/main.js' }, 'src/main.js': before },
    { 'src/main.js': after },
    { wire: mcpWire, ...options },
  );

it('names a lost tool and a changed one, over HTTP on any port', async () => {
  const { wire, findings } = await run(http(two), http("[{ name: 'add', description: 'Sums' }]"));
  expect(wire.status).toBe('failed');
  expect(findings.map(({ rule, line, message }) => [rule, line, message])).toEqual([
    ['m/wire', 4, 'Clients see a change in `tool add`: `description` was `Adds` and is `Sums`.'],
    ['m/wire', 1, 'The server no longer has `tool sub`.'],
  ]);
});

it('starts a server that is written for Bun on Bun', async () => {
  const served = (tools) => `${handler(tools)}
Bun.serve({ port: 0, fetch: async (request) => Response.json(JSON.parse(answer(await request.json()))) });`;
  const { findings } = await verified(
    { 'package.json': { type: 'module', scripts: { start: 'bun src/main.js' } }, 'src/main.js': served(two) },
    { 'src/main.js': served("[{ name: 'add', description: 'Adds' }]") },
    { wire: mcpWire },
  );
  expect(findings.map(({ message }) => message)).toEqual(['The server no longer has `tool sub`.']);
});

it('lets a server start a helper of its own with npx tsx', async () => {
  const prelude = `import { execFileSync } from 'node:child_process';
    const name = String(execFileSync('npx', ['-y', 'tsx', 'src/name.ts'])).trim();`;
  const helper = (name) => `const name: string = '${name}'; console.log(name);`;
  const { findings } = await verified(
    {
      'package.json': { type: 'module', bin: 'src/main.js' },
      'src/main.js': stdio('[{ name }]', prelude),
      'src/name.ts': helper('old'),
    },
    { 'src/name.ts': helper('new') },
    { wire: mcpWire },
  );
  expect(findings.filter(({ rule }) => rule === 'm/wire')).toMatchObject([
    { message: 'The server no longer has `tool old`.' },
  ]);
});

it('gives a server a stand-in for a program that it looks for', async () => {
  const prelude = "import { execFileSync } from 'node:child_process'; execFileSync('helper-cli', ['--version']);";
  const { wire } = await run(stdio(two, prelude), `${stdio(two, prelude)}\n`);
  expect(wire.detail).toBe('`src/main.js` answers as before (2 tools), with placeholders for the program `helper-cli`');
});

it('names an input that is newly required, and no addition that leaves old calls working', async () => {
  const object = (properties, ...required) => ({ type: 'object', properties, required });
  const tools = (schemas) =>
    stdio(JSON.stringify(Object.entries(schemas).map(([name, inputSchema]) => ({ name, inputSchema }))));
  const x = { x: {} };
  const { wire, findings } = await run(
    tools({ top: object(x), inner: object({ a: object(x) }), harmless: object(x), unlisted: object({}) }),
    tools({
      top: object({ ...x, y: object(x, 'x') }, 'y'),
      inner: object({ a: object({ ...x, 'dc:y': {} }, 'dc:y') }),
      harmless: object({ ...x, y: object(x, 'x') }),
      unlisted: object(x, 'x'),
      added: object(x, 'x'),
    }),
  );
  expect(wire.status).toBe('failed');
  expect(findings.map(({ severity, message }) => `${severity}: ${message}`)).toEqual([
    'blocker: `tool top` now requires `input: field y`, which it did not list before.',
    'blocker: `tool inner` now requires `input: field a: field dc:y`, which it did not list before.',
    'check: `tool unlisted` now requires `input: field x`, which it did not list before.',
  ]);
});

it('gives one blocker with the cause when a listing fails, over the SSE transport of 2024', async () => {
  const sse = (reply) => `import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
${handler(two)}
let stream;
createServer(async (request, response) => {
  if (request.url === '/sse') {
    stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
    return stream.write('event: endpoint\\ndata: /messages?session=1\\n\\n');
  }
  if (request.url !== '/messages?session=1') return response.writeHead(404).end();
  const message = await json(request);
  if (message.id) stream.write('data: ' + (message.method === 'initialize' ? answer(message) : ${reply}) + '\\n\\n');
  response.writeHead(202).end();
}).listen(0);`;
  const { findings } = await run(
    sse('answer(message)'),
    sse("JSON.stringify({ id: message.id, error: { code: -32603, message: 'No dates' } })"),
  );
  expect(findings.map(({ message }) => message)).toEqual([
    'Clients no longer see `tool add`, `tool sub`: `tools/list failed: No dates`.',
  ]);
});

it('starts a launcher that imports the build from the sources', async () => {
  const { wire } = await verified(
    {
      'package.json': { type: 'module', bin: 'bin/run.mjs' },
      'bin/run.mjs': "import '../dist/main.js';",
      'src/main.ts': stdio(two),
    },
    { 'src/main.ts': `${stdio(two)}\n` },
    { wire: mcpWire },
  );
  expect(wire.detail).toBe('`bin/run.mjs` answers as before (2 tools)');
});

it('names the line at which a server now crashes', async () => {
  const { wire, findings } = await run(stdio(two), stdio(two, 'undefined.tool();'));
  expect(wire.detail).toMatch(/answered before the migration, and now it exited with code 1, saying `TypeError/);
  expect(findings).toMatchObject([{ file: 'src/main.js', line: 2, severity: 'blocker' }]);
});

it('skips a server that no placeholder will do for, until the config gives them', async () => {
  const needy = stdio(two, "if (process.env.KEY !== 'x' || !process.argv[2]) throw new Error('KEY is required');");
  const { wire } = await run(needy, `${needy}\n`);
  expect(wire).toMatchObject({ status: 'skipped', detail: expect.stringMatching(/KEY is required.*verify\.env/) });
  const given = await run(needy, `${needy}\n`, {
    env: { KEY: 'x' },
    command: 'npm run build && node dist/main.js "/tmp"',
  });
  expect(given.wire).toEqual({
    check: 'wire',
    status: 'passed',
    detail: '`src/main.js /tmp` answers as before (2 tools)',
  });
});

describe('with placeholders', () => {
  const needs = `import { statSync } from 'node:fs';
if (!process.env.API_KEY) throw new Error('API_KEY is required');
if (!process.argv[2]?.startsWith('/') || !statSync(process.argv[2]).isDirectory()) throw new Error('Usage: notes <dir>');`;
  const needy = stdio("[{ name: 'add', description: process.env.API_KEY }]", needs);

  it('starts both sides alike, and says with what', async () => {
    expect((await run(needy, `${needy}\n`)).wire).toMatchObject({
      status: 'passed',
      detail: '`src/main.js` answers as before (1 tool), with placeholders for `API_KEY` and as arguments (`.`)',
    });
  });

  it.each([
    ['crashes before it says what it needs', needy, `undefined.tool();\n${needy}`],
    ['has come to need a key', stdio(two), stdio(two, needs)],
  ])('blames the migration for a server that %s', async (_, before, after) => {
    const { wire } = await run(before, after);
    expect(wire).toMatchObject({ status: 'failed', detail: expect.stringContaining('answered before the migration') });
  });
});

it('starts a source that looks for a file from where its build would be', async () => {
  const source = stdio(
    two,
    "import { statSync } from 'node:fs';\nstatSync(new URL('../package.json', import.meta.url));",
  );
  const { wire } = await verified(
    { 'package.json': { type: 'module', bin: 'dist/main.js' }, 'main.ts': source },
    { 'main.ts': `${source}\n` },
    { wire: mcpWire },
  );
  expect(wire.detail).toBe('`main.ts` answers as before (2 tools)');
});

it('does not blame the migration for what differs on every start', async () => {
  const clock = stdio("[{ name: 'now', description: 'It is ' + Date.now() }]");
  expect((await run(clock, `${clock}\n`)).wire.status).toBe('passed');
});

describe('with the real SDKs', () => {
  const source = (imports, wrap, limit) => `${imports}
import { z } from 'zod';
const Point = z.object({ x: z.number().int().positive(), label: z.string().nullable().describe('A label') });
type Tree = { children: Tree[] };
const Tree: z.ZodType<Tree> = z.lazy(() => z.object({ children: z.array(Tree) }));
const server = new McpServer({ name: 'demo', version: '1.0.0' });
server.registerTool('draw', { description: 'Draws', inputSchema: ${wrap}({
  from: Point, to: Point.optional().describe('The end'), tree: Tree,
  limit: z.number().min(1).max(9)${limit},
  mode: z.union([z.literal('a'), z.literal('b')]).nullish(), kind: z.enum(['x', 'y']).nullable(),
  id: z.union([z.string().email(), z.number()]), when: z.string().datetime(), site: z.string().url(),
  tags: z.array(z.string().startsWith('#')).min(1), pair: z.tuple([z.string(), z.number()]),
  map: z.record(z.string(), z.number()),
  shape: z.discriminatedUnion('k', [z.object({ k: z.literal(1) }), z.object({ k: z.literal(2), r: z.number() })]),
  both: z.intersection(z.object({ a: z.string() }), z.object({ b: z.string() })),
}) }, async () => ({ content: [] }));
server.registerPrompt('greet', { argsSchema: ${wrap}({ name: z.string().describe('Who').optional() }) }, () => ({ messages: [] }));
await server.connect(new StdioServerTransport());
`;
  const v1 = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';`;
  const v2 = `import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';`;
  const manifest = (dependencies) => ({ type: 'module', scripts: { start: 'node build/index.js' }, dependencies });

  it('reports the one default that was lost, and none of the differences in dialect', async () => {
    const { types, findings } = await verified(
      {
        'package.json': manifest({ '@modelcontextprotocol/sdk': '1.32.3', zod: '3.25.76' }),
        'src/index.ts': source(v1, '', '.default(5)'),
      },
      {
        'package.json': manifest({ '@modelcontextprotocol/server': '2.6.0', zod: '4.6.7' }),
        'src/index.ts': source(v2, 'z.object', '.optional()'),
      },
      { wire: mcpWire, sdk: '@modelcontextprotocol/sdk' },
    );
    expect(types.status).toBe('passed');
    expect(findings.map(({ line, message }) => [line, message])).toEqual([
      [8, 'Clients see a change in `tool draw`: `input: field limit: default` is gone (it was `5`).'],
    ]);
  });
});
