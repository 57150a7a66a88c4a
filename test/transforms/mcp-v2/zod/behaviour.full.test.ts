import type { Client } from 'mcp-sdk-v1/client/index.js';
import { describe, expect, test } from 'vitest';
import type { Settings } from '../../../../transforms/kit/migration.js';
import { outcomeOf, worldsOf, type ZODS } from './worlds.js';

// Each row is run three times: on v1, as migrated, and on v2 with the newest zod and no rewrite.

type Zod = keyof typeof ZODS;

async function threeWays(body: string, observe: (client: Client) => Promise<unknown>, zod?: Zod, settings?: Settings) {
  const worlds = await worldsOf(body, zod, settings);
  const run = (start: () => Promise<Client>) =>
    start()
      .then(observe)
      .catch(() => 'fails');
  return {
    ...worlds,
    before: await run(worlds.before),
    migrated: await run(worlds.migrated),
    bumped: await run(worlds.bumped),
  };
}

/** What a caller sees of a tool with one field: how it is advertised, and what becomes of a value. */
function field(schema: string, value?: unknown, settings?: Settings) {
  const observe = async (client: Client) => {
    const { properties, required = [] } = (await client.listTools()).tools[0]?.inputSchema ?? {};
    const { description, enum: options } = Object(properties?.f);
    const { content, isError } = await client.callTool({
      name: 't',
      arguments: value === undefined ? {} : { f: value },
    });
    const [args] = isError ? [] : JSON.parse(Object(content)[0].text);
    return { description, options, required, result: args ?? `refused ${JSON.stringify(content).includes('OWN')}` };
  };
  return threeWays(`server.registerTool('t', { inputSchema: { f: ${schema} } }, echo);`, observe, 3, settings);
}

const REWRITTEN: [string, unknown][] = [
  ['z.record(z.enum(["a", "b"]), z.number())', { a: 1 }],
  ['z.object({ n: z.number().default(3) }).default({})', undefined],
  ['z.string().transform((text) => text.length).default("abc")', undefined],
  ['z.coerce.number().default("3")', undefined],
  ['z.any()', undefined],
  ['z.unknown().describe("d")', undefined],
  ['z.union([z.any(), z.string()])', undefined],
  ['z.enum(["a"], { errorMap: () => ({ message: "OWN" }) })', 'b'],
  ['z.string({ description: "d" })', 'a'],
  ['z.object({}).describe("d").passthrough()', { a: 1 }],
  ['z.number().min(1).describe("d").nullable()', null],
  ['z.union([z.literal("a"), z.literal("b")])', 'a'],
];
const CHANGED: [string, unknown, string][] = [
  ['z.number().default(1).optional()', undefined, 'fills in a default'],
  ['z.object({ n: z.number().default(1) }).partial()', {}, '`.partial()` fills in'],
  ['z.string().min(1).default("")', undefined, 'without checking'],
  ['z.string().uuid()', '12345678-1234-0234-1234-123456789012', 'RFC 9562'],
  ['z.string().datetime()', '2020-01-02T03:04Z', 'no seconds'],
  ['z.string().url()', ' https://example.com ', 'trims'],
  ['z.string().length(2)', '😀', 'code points'],
  ['z.number().int().positive()', 2 ** 60, '2^53'],
  ['z.string().optional().refine(Boolean)', undefined, 'left out'],
  ['z.coerce.boolean()', undefined, 'coerced key'],
];
const STUCK: [string, unknown][] = [
  ['z.coerce.date().describe("d")', '2020-01-02'],
  ['z.bigint().optional()', undefined],
  ['z.instanceof(Map).optional()', undefined],
  ['z.string().ip()', '10.0.0.1'],
  ['z.object({ a: z.object({ b: z.string() }) }).deepPartial()', { a: {} }],
  ['z.string().refine(() => false, (text) => ({ message: text }))', 'OWN'],
];

describe('by default', () => {
  test.each([...REWRITTEN, ...CHANGED, ...STUCK])('the adapter keeps %s', async (...[schema, value]) => {
    const { before, migrated, bumped, followUps } = await field(schema, value);
    expect(migrated).toEqual(before);
    expect(bumped).not.toEqual(before);
    expect(followUps).toMatchObject([{ rule: 'mcp-v2/zod-kept', severity: 'info' }]);
  });

  test.each([
    ['z.string({ required_error: "OWN" })', undefined],
    ['z.string({ invalid_type_error: "OWN" })', 1],
    ['z.string().min(1, "OWN")', ''],
    ['z.string().regex(/a/, { message: "OWN" })', 'b'],
    ['z.number().int("OWN").min(0).max(9)', 1.5],
    ['z.array(z.number().max(1, "OWN"))', [2]],
  ])('%s moves, with its own message', async (schema, value) => {
    const { before, migrated, adapted } = await field(schema, value);
    expect(before).toMatchObject({ result: 'refused true' });
    expect([migrated, adapted]).toEqual([before, false]);
  });
});

describe('`upgrade`', () => {
  test.each(REWRITTEN)('rewrites %s', async (schema, value) => {
    const { before, migrated, adapted } = await field(schema, value, { zod: 'upgrade' });
    expect([migrated, adapted]).toEqual([before, false]);
  });

  test.each(CHANGED)('says what changes in %s', async (schema, value, words) => {
    const { before, migrated, followUps } = await field(schema, value, { zod: 'upgrade' });
    expect(migrated).not.toEqual(before);
    expect(followUps).toEqual([
      { rule: 'mcp-v2/zod-behaviour', severity: 'check', message: expect.stringContaining(words) },
    ]);
  });

  test.each(STUCK)('still adapts %s', async (schema, value) => {
    const { before, migrated, adapted } = await field(schema, value, { zod: 'upgrade' });
    expect([migrated, adapted]).toEqual([before, true]);
  });
});

describe.each<Zod>([3, 'early 4', 4])('on zod %s', (zod) => {
  const listed = async (client: Client) =>
    (await client.listTools()).tools.map(({ inputSchema, outputSchema }) => ({ inputSchema, outputSchema }));

  test('an async refinement runs once a call', async () => {
    const body = `let runs = 0;
server.registerTool('t', { inputSchema: { f: z.string().refine(async () => ++runs) } }, () => echo({ runs }));`;
    const { before, migrated, bumped } = await threeWays(body, (client) => outcomeOf(client, 't', { f: 'a' }), zod);
    expect(JSON.stringify(before)).toContain('runs\\":1');
    expect(migrated).toEqual(before);
    expect(bumped).not.toEqual(before);
  });

  test.each([
    'outputSchema: { f: z.tuple([z.number(), z.number()]) }',
    'inputSchema: z.union([z.object({ a: z.string() }), z.object({ f: z.array(z.number()) })])',
  ])('a deployed client reads %s as before', async (config) => {
    const body = `server.registerTool('t', { ${config} }, () => ({ content: [], structuredContent: { f: [1, 2] } }));`;
    const observe = async (client: Client) => [await listed(client), await outcomeOf(client, 't', { f: [1] })];
    const { before, migrated, bumped } = await threeWays(body, observe, zod);
    expect(before).toEqual([expect.anything(), { content: [], structuredContent: { f: [1, 2] } }]);
    expect(migrated).toEqual(before);
    expect(bumped).not.toEqual(before);
  });

  test('`keep` leaves absent arguments, extra keys, fields named as members and outputs as they were', async () => {
    const body = `const fields = { description: z.string().default('d'), parse: z.number().optional() };
server.registerTool('a', { inputSchema: fields, outputSchema: { n: z.number().default(1) } }, (args) => ({ ...echo(args), structuredContent: { n: args.parse === 0 ? 'x' : 2 } }));
server.registerTool('b', { inputSchema: { shape: z.string().optional() } }, echo);
server.registerTool('c', { inputSchema: z.object(fields).strict() }, echo);`;
    const observe = async (client: Client) => {
      const sent = [undefined, { extra: 1 }, { parse: 0 }, { shape: 1 }];
      return [
        await listed(client),
        await Promise.all([...'abc'].flatMap((name) => sent.map((args) => outcomeOf(client, name, args)))),
      ];
    };
    const { before, migrated, adapted } = await threeWays(body, observe, zod, { zod: 'keep' });
    expect(before).not.toBe('fails');
    expect([migrated, adapted]).toEqual([before, true]);
  });

  test.each(['auto', 'keep'])('an optional argument still completes under `%s`', async (mode) => {
    const body = `server.registerPrompt('p', { argsSchema: { f: completable(z.string().optional(), () => ['x']) } }, () => ({ messages: [] }));
server.registerPrompt('q', { argsSchema: { f: completable(z.string(), () => []) } }, () => ({ messages: [] }));`;
    const observe = async (client: Client) =>
      (await client.complete({ ref: { type: 'ref/prompt', name: 'p' }, argument: { name: 'f', value: '' } })).completion
        .values;
    const { before, migrated, bumped } = await threeWays(body, observe, zod, { zod: mode });
    expect([before, migrated]).toEqual([['x'], ['x']]);
    expect(bumped).not.toEqual(['x']);
  });

  test('a shape reads back from the config, and as a schema from the tool', async () => {
    const body = `const register = server.registerTool.bind(server);
let seen;
server.registerTool = (name, config, callback) => ((seen = config.inputSchema), register(name, config, callback));
const tool = server.registerTool('t', { inputSchema: { f: z.string() } }, () =>
  echo({ keys: Object.keys(seen), field: seen.f.safeParse(1).success, whole: tool.inputSchema.safeParse({ f: 'a' }).success }));`;
    const { before, migrated, adapted } = await threeWays(body, (client) => outcomeOf(client, 't', { f: 'a' }), zod, {
      zod: 'keep',
    });
    expect(JSON.stringify(before)).toContain('whole\\":true');
    expect([migrated, adapted]).toEqual([before, true]);
  });
});

test('a schema that cannot be traced may be of either major', async () => {
  const body = `const load = (name) => require(['zod', name].join('/')).z;
for (const name of ['v3', 'v4']) server.registerTool(name, { inputSchema: Reflect.get({ shape: { f: load(name).string() } }, 'shape') }, echo);`;
  const observe = async (client: Client) => [
    (await client.listTools()).tools.map(({ inputSchema }) => inputSchema),
    ...(await Promise.all(['v3', 'v4'].flatMap((name) => ['a', 1].map((f) => outcomeOf(client, name, { f }))))),
  ];
  const { before, migrated, adapted } = await threeWays(body, observe);
  expect(before).not.toBe('fails');
  expect([migrated, adapted]).toEqual([before, true]);
});
