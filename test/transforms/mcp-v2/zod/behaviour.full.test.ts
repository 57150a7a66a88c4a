import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { afterAll, describe, expect, test } from 'vitest';
import { mcpV2 } from '../../../../transforms/mcp-v2/index.js';
import { migrateFiles } from '../../kit/fixture-runner.js';

// Each row is run three times: on v1 with zod 3, as migrated, and on v2 with zod 4 and no rewrite.

const root = mkdtempSync(join(tmpdir(), 'sdkshift-zod-'));
symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
afterAll(() => rmSync(root, { recursive: true }));

const manifest = JSON.stringify({ dependencies: { '@modelcontextprotocol/sdk': '1.29.0', zod: '^3.25.76' } });

const program = (body: string) => `const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js');
const { completable } = require('@modelcontextprotocol/sdk/server/completable.js');
const { z } = require('zod');
const server = new McpServer({ name: 'rows', version: '1' });
${body}
exports.server = server;
`;

/** Loads a server. `zod` is what the bare specifier stands for, since one copy serves as both majors here. */
async function connect(files: Map<string, string>, zod: string) {
  const dir = mkdtempSync(join(root, 'run-'));
  for (const [path, text] of files) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(
      join(dir, path),
      text.replaceAll('@modelcontextprotocol/sdk/', 'mcp-sdk-v1/').replaceAll("'zod'", `'${zod}'`),
    );
  }
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createRequire(import.meta.url)(join(dir, 'server.cjs')).server.connect(far);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(near);
  return client;
}

async function threeWays(body: string, observe: (client: Client) => Promise<unknown>) {
  const source = program(body);
  const input = new Map([
    ['package.json', manifest],
    ['server.cjs', source],
  ]);
  const { files, findings } = await migrateFiles(mcpV2, input);
  const bumped = new Map([
    ['server.cjs', source.replace(/@modelcontextprotocol\/sdk[^']+/g, '@modelcontextprotocol/server')],
  ]);
  const run = (given: Map<string, string>, zod: string) =>
    connect(given, zod)
      .then(observe)
      .catch(() => 'fails');
  return {
    before: await run(input, 'zod/v3'),
    migrated: await run(files, files.get('package.json')?.includes('^4.2.0') ? 'zod' : 'zod/v3'),
    bumped: await run(bumped, 'zod'),
    rules: findings.map(({ rule }) => rule.replace('mcp-v2/', '')).filter((rule) => rule.startsWith('zod')),
  };
}

/** What a caller sees of a tool with one field: how it is advertised, and what becomes of a value. */
function field(schema: string, value?: unknown) {
  const body = `server.registerTool('t', { inputSchema: { f: ${schema} } }, (args) => ({ content: [{ type: 'text', text: JSON.stringify(args) }] }));`;
  return threeWays(body, async (client) => {
    const { properties, required = [] } = (await client.listTools()).tools[0]?.inputSchema ?? {};
    const { description, enum: options } = Object(properties?.f);
    const { content, isError } = await client.callTool({
      name: 't',
      arguments: value === undefined ? {} : { f: value },
    });
    const text = JSON.stringify(content);
    return { description, options, required, result: isError ? `refused ${text.includes('OWN')}` : text };
  });
}

describe('a rewrite keeps what a plain bump changes', () => {
  test.each([
    ['z.record(z.enum(["a", "b"]), z.number())', { a: 1 }],
    ['z.object({ n: z.number().default(3) }).default({})', undefined],
    ['z.string().transform((text) => text.length).default("abc")', undefined],
    ['z.coerce.number().default("3")', undefined],
    ['z.any()', undefined],
    ['z.unknown().describe("d")', undefined],
    ['z.union([z.any(), z.string()])', undefined],
    ['z.string({ required_error: "OWN" })', undefined],
    ['z.string({ invalid_type_error: "OWN" })', 1],
    ['z.enum(["a"], { errorMap: () => ({ message: "OWN" }) })', 'b'],
    ['z.string({ description: "d" })', 'a'],
    ['z.object({}).describe("d").passthrough()', { a: 1 }],
    ['z.number().min(1).describe("d").nullable()', null],
    ['z.union([z.literal("a"), z.literal("b")])', 'a'],
  ])('%s', async (schema, value) => {
    const { before, migrated, bumped, rules } = await field(schema, value);
    expect(migrated).toEqual(before);
    expect(bumped).not.toEqual(before);
    expect(rules).toEqual([]);
  });

  test.each([
    ['z.record(z.number())', { a: 1 }],
    ['z.string({ required_error: "OWN", invalid_type_error: "OWN" }).min(2)', 'a'],
  ])('and changes nothing else in %s', async (schema, value) => {
    const { before, migrated } = await field(schema, value);
    expect(before).not.toBe('fails');
    expect(migrated).toEqual(before);
  });
});

describe('the adapter keeps what no rewrite can', () => {
  test.each([
    ['z.coerce.date().describe("d")', '2020-01-02'],
    ['z.bigint().optional()', undefined],
    ['z.instanceof(Map).optional()', undefined],
    ['z.string().ip()', '10.0.0.1'],
    ['z.object({ a: z.object({ b: z.string() }) }).deepPartial()', { a: {} }],
    ['z.string().refine(() => false, (text) => ({ message: text }))', 'OWN'],
  ])('%s', async (schema, value) => {
    const { before, migrated, bumped, rules } = await field(schema, value);
    expect(migrated).toEqual(before);
    expect(bumped).not.toEqual(before);
    expect(rules).toEqual(['zod-kept']);
  });

  test.each(['z.string().transform((text) => text)', 'z.string(), g: z.number().default(1)'])(
    'output %s',
    async (schema) => {
      const body = `server.registerTool('t', { outputSchema: { f: ${schema} } }, () => ({ content: [], structuredContent: { f: 'a' } }));`;
      const { before, migrated, bumped } = await threeWays(body, async (client) => {
        await client.listTools();
        return (await client.callTool({ name: 't' })).structuredContent;
      });
      expect([before, migrated]).toEqual([{ f: 'a' }, { f: 'a' }]);
      expect(bumped).not.toEqual(before);
    },
  );
});

describe('a follow-up marks what does change', () => {
  test.each([
    ['z.number().default(1).optional()', undefined, 'zod-defaults'],
    ['z.object({ n: z.number().default(1) }).partial()', {}, 'zod-defaults'],
    ['z.string().uuid()', '12345678-1234-0234-1234-123456789012', 'zod-behaviour'],
    ['z.string().datetime()', '2020-01-02T03:04Z', 'zod-behaviour'],
    ['z.coerce.boolean()', undefined, 'zod-behaviour'],
  ])('%s', async (schema, value, rule) => {
    const { before, migrated, rules } = await field(schema, value);
    expect(migrated).not.toEqual(before);
    expect(rules).toEqual([rule]);
  });
});

test.each([
  'completable(z.string().optional(), () => ["x"])',
  'completable(z.string().optional(), () => ["x"]), g: z.date().optional()',
])('completion still answers for %s', async (schema) => {
  const body = `server.registerPrompt('p', { argsSchema: { f: ${schema} } }, () => ({ messages: [] }));
server.registerPrompt('q', { argsSchema: { f: completable(z.string(), () => []) } }, () => ({ messages: [] }));`;
  const { before, migrated, bumped } = await threeWays(body, async (client) => {
    const { completion } = await client.complete({
      ref: { type: 'ref/prompt', name: 'p' },
      argument: { name: 'f', value: '' },
    });
    return completion.values;
  });
  expect([before, migrated]).toEqual([['x'], ['x']]);
  expect(bumped).not.toEqual(['x']);
});
