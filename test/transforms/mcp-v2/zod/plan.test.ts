import { expect, test } from 'vitest';
import { treeOf } from '../../../../src/migrate/tree.js';
import { readPackages } from '../../../../src/packages/manifests.js';
import { mcpV2 } from '../../../../transforms/mcp-v2/index.js';
import { migrateFiles } from '../../kit/fixture-runner.js';

const V1 = '@modelcontextprotocol/sdk';
const manifest = (dependencies: object, rest = {}) =>
  JSON.stringify({ ...rest, dependencies: { [V1]: '1.29.0', zod: '^3.25.76', ...dependencies } });
const server = (body: string, from = `${V1}/server/mcp.js`) =>
  `import { McpServer } from '${from}';\nimport { z } from 'zod';\nconst server = new McpServer({});\n${body}\n`;
const PLAIN = "server.tool('a', { a: z.string() }, run);";

async function migrate(files: Record<string, string>, zod = 'auto') {
  const result = await migrateFiles(mcpV2, new Map(Object.entries({ 'package.json': manifest({}), ...files })), {
    zod,
  });
  return {
    text: (path: string) => result.files.get(path) ?? '',
    zod: JSON.parse(result.files.get('package.json') ?? '').dependencies.zod,
    blockers: result.findings
      .filter(({ severity }) => severity === 'blocker')
      .map(({ rule, file }) => `${rule} ${file}`),
  };
}

test.each<[string, Record<string, string>]>([
  [
    'another library is given the schema',
    {
      'server.js': server(
        "import { form } from 'forms';\nconst A = z.object({});\nform(A);\nserver.tool('a', { a: A }, run);",
      ),
    },
  ],
  [
    'another library supplies a field',
    { 'server.js': server("import { Id } from 'ids';\nserver.tool('a', { a: Id, b: z.string() }, run);") },
  ],
  [
    'a helper reads its insides',
    {
      'server.js': server(
        "import { kind } from './kind.js';\nconst a = z.string();\nkind(a);\nserver.tool('a', { a }, run);",
      ),
      'kind.js': 'export const kind = (given) => given._def.typeName;\n',
    },
  ],
  [
    'a helper in a file of its own wraps a date',
    {
      'server.js': server("import { shape } from './shape.js';\nserver.tool('a', shape, run);"),
      'shape.js':
        "import { z } from 'zod';\nimport { list } from './list.js';\nexport const shape = { days: list(z.date()) };\n",
      'list.js': "import { z } from 'zod';\nexport const list = (item) => z.array(item);\n",
    },
  ],
  ...Object.entries({
    'a construct is unknown': "server.tool('a', { a: z.string().shiny() }, run);",
    'a bound is not a constant': "server.tool('a', { a: z.number().max(limit()) }, run);",
    'a default may be missing':
      "const add = (n) => server.tool('a', { a: z.number().default(n) }, run);\nadd(1);\nadd();",
    'an enum grows later': "const ids = ['a'];\nids.push('1');\nserver.tool('a', { a: z.enum(ids) }, run);",
    'a shape grows later':
      "const shape = {};\nshape.a = z.number().default(1);\nserver.tool('a', z.object(shape).partial().shape, run);",
    'an integer is bounded only where it is not registered':
      "const a = z.number().int();\na.min(0).max(1);\nserver.tool('a', { a }, run);",
    'its errors are read': "const a = z.string();\nlog(a.safeParse(1).error.message);\nserver.tool('a', { a }, run);",
    'its description is read':
      "const a = z.string().describe('d').optional();\nlog(a.description);\nserver.tool('a', { a }, run);",
    'an output has a record': "server.registerTool('a', { outputSchema: { a: z.record(z.unknown()) } }, run);",
  }).map(([name, body]): [string, Record<string, string>] => [name, { 'server.js': server(body) }]),
  [
    'a test expects a default message',
    {
      'server.js': server(PLAIN),
      'server.test.js': "import './server.js';\nexpect(text).toMatch(/Expected string, received/);\n",
    },
  ],
  [
    'a test parses with a schema from a spy',
    {
      'server.js': server(PLAIN),
      'server.test.js': "import './server.js';\nspy.mock.calls[0][1].inputSchema.a.safeParse(1);\n",
    },
  ],
  [
    'a library exports its schemas',
    {
      'package.json': manifest({}, { name: 'library', exports: './index.js' }),
      'server.js': server("export const a = z.string();\nserver.tool('a', { a }, run);"),
      'index.js': "export { a } from './server.js';\n",
    },
  ],
  [
    'other code is on the zod 4 inside 3.25',
    { 'server.js': server(PLAIN), 'env.js': "import { z } from 'zod/v4';\nz.string();\n" },
  ],
  ['a component imports zod', { 'server.js': server(PLAIN), 'Form.vue': "<script>import { z } from 'zod';</script>" }],
  [
    'a file that imports zod does not parse',
    { 'server.js': server(PLAIN), 'broken.js': "import { z } from 'zod';\n{" },
  ],
  [
    'a dependency with no lockfile is known to need it',
    { 'server.js': server(PLAIN), 'package.json': manifest({ openai: '^4.0.0' }) },
  ],
  [
    'only a test registers schemas',
    { 'test/server.js': server(PLAIN), 'env.js': "import { z } from 'zod';\nz.string();\n" },
  ],
])('zod stays at 3, behind the adapter, when %s', async (_, files) => {
  const { text, zod } = await migrate(files);
  expect(zod).toBe('^3.25.76');
  expect(text('server.js') + text('test/server.js')).toMatch(/putSchema: fromZod3?\(/);
});

test('a file held on v1 keeps its zod 3', async () => {
  const held = server(
    `import { WebSocketClientTransport } from '${V1}/client/websocket.js';\nnew WebSocketClientTransport(url);\n${PLAIN}`,
  );
  const { text, zod } = await migrate({ 'held.js': held, 'server.js': server(PLAIN) });
  expect([text('held.js'), zod]).toEqual([held, '^3.25.76']);
  expect(text('server.js')).toContain('fromZod3(');
});

test('an override of zod forces the raise, since v2 would get it too', async () => {
  const { text, zod } = await migrate({
    'package.json': manifest({}, { overrides: { zod: '^3.25.76' } }),
    'client.js': `import { Client } from '${V1}/client/index.js';\nimport { z } from 'zod';\nnew Client(z.string());\n`,
  });
  expect(zod).toBe('^4.2.0');
  expect(text('client.js')).toContain("from 'zod/v3'");
});

test('a raise that a dependency cannot follow is a blocker', async () => {
  const { blockers } = await migrate({
    'package.json': manifest({ openai: '^4.0.0', '@modelcontextprotocol/ext-apps': '^1.7.0' }),
    'server.js': server(PLAIN),
  });
  expect(blockers).toEqual(['mcp-v2/zod-version package.json']);
});

test('a catalog raises zod for every package that uses it', async () => {
  const { text } = await migrate({
    'package.json': '{ "dependencies": {} }',
    'pnpm-workspace.yaml': 'packages:\n  - app\n  - site\ncatalog:\n  zod: ^3.25.76\n',
    'app/package.json': manifest({ zod: 'catalog:' }),
    'app/server.js': server(PLAIN),
    'site/package.json': '{ "dependencies": { "zod": "catalog:" } }',
    'site/form.js': "import { z } from 'zod';\nz.string();\n",
  });
  expect(text('pnpm-workspace.yaml')).toContain('zod: ^4.2.0');
  expect(text('site/form.js')).toContain("from 'zod/v3'");
});

test('an upgrade of `zod/v4` from 3.25 raises zod, and the bare specifier keeps its meaning', async () => {
  const { text, zod } = await migrate(
    {
      'server.js': server(
        `import { z as z4 } from 'zod/v4';\nz.record(z.string());\nserver.tool('a', { a: z4.string() }, run);`,
      ),
    },
    'upgrade',
  );
  expect(zod).toBe('^4.2.0');
  expect(text('server.js')).toContain("import { z } from 'zod/v3'");
  expect(text('server.js')).toContain('inputSchema: { a: z4.string() }');
});

test('the adapter is published with the sources', async () => {
  const { text } = await migrate({
    'package.json': manifest({}, { files: ['server.js'] }),
    'server.js': server("server.tool('a', { a: z.date() }, run);"),
  });
  expect(JSON.parse(text('package.json')).files).toEqual(['server.js', 'from-zod3.js']);
});

test('a review of moved code names a zod 3 schema, but not an adapted one', async () => {
  const migrated = await migrate({ 'server.js': server("server.tool('a', { a: z.date() }, run);") });
  const added = `${migrated.text('server.js')}server.registerTool('b', { inputSchema: z.object({ b: z.string() }) }, run);\n`;
  const tree = treeOf(
    new Map(['package.json', 'from-zod3.js'].map((path) => [path, migrated.text(path)] as const)).set(
      'server.js',
      added,
    ),
  );
  const findings = await (await mcpV2.load()).review?.({
    tree,
    packages: readPackages(tree, 'npm'),
    settings: { a2aLegacyCompat: true },
  });
  expect(findings?.filter(({ rule }) => rule.includes('zod'))).toMatchObject([
    { rule: 'mcp-v2/zod-3-schema', line: 6 },
  ]);
});

test('an alias of zod decides the major of its schemas', async () => {
  const source = server("import { z as other } from 'other';\nserver.tool('a', { a: other.string() }, run);");
  const withAlias = async (zod: string, other: string) =>
    (await migrate({ 'package.json': manifest({ zod, other }), 'server.js': source })).text('server.js');
  expect(await withAlias('^4.2.0', 'npm:zod@^3.25.0')).toContain('fromZod3({ a: other.string() })');
  expect(await withAlias('^3.25.0', 'npm:zod@^4.2.0')).toContain('fromZod4({ a: other.string() })');
});

test('a field whose trail is lost moves with every file that could have made it', async () => {
  const { text } = await migrate(
    {
      'server.js': server("export const add = (field) => server.tool('a', { a: z.string(), field }, run);"),
      'field.js': "import { z } from 'zod';\nglobalThis.add(z.record(z.number()));\n",
    },
    'upgrade',
  );
  expect(text('field.js')).toContain('z.record(z.string(), z.number())');
});

test("a schema from another package may be of either major, even beside the project's zod 4", async () => {
  const files = {
    'package.json': manifest({ zod: '^4.2.0' }),
    'server.js': server("import { Id } from 'ids';\nserver.registerTool('a', { inputSchema: { Id } }, run);"),
  };
  expect((await migrate(files)).text('server.js')).toContain('fromZod({ Id })');
});

test('a file that only types the registered schemas gets the major that they end on', async () => {
  const { text } = await migrate({
    'server.js': server(PLAIN),
    'entry.ts': `import type { ZodRawShapeCompat } from '${V1}/server/zod-compat.js';\nexport type Entry = { shape: ZodRawShapeCompat };\n`,
  });
  expect(text('entry.ts')).toContain("import type { z } from 'zod';");
});

test('`keep` adapts what would be proven', async () => {
  const { text, zod } = await migrate({ 'server.js': server(PLAIN) }, 'keep');
  expect([zod, text('server.js')]).toEqual(['^3.25.76', expect.stringContaining('fromZod3({ a: z.string() })')]);
});

test('a range that allows both majors is held to the one that is locked', async () => {
  const { zod } = await migrate({
    'package.json': manifest({ zod: '^3.25.0 || ^4.0.0' }),
    'package-lock.json': JSON.stringify({
      lockfileVersion: 3,
      packages: { '': {}, 'node_modules/zod': { version: '3.25.76' } },
    }),
    'server.js': server("server.tool('a', { a: z.string().url() }, run);"),
  });
  expect(zod).toBe('^3.25.76');
});

test('a shape is wrapped where the linter refuses what is deprecated', async () => {
  const { text } = await migrate({
    'eslint.config.js': 'export default [configs.strictTypeChecked];\n',
    'server.ts': server(`${PLAIN}\nserver.tool('b', {}, run);`),
  });
  expect(text('server.ts').match(/inputSchema: z\.object\(/g)).toHaveLength(2);
});

test('a locked zod 3.24 is not raised, as 3.25 accepts more', async () => {
  const { text, zod } = await migrate({
    'package.json': manifest({ [V1]: '1.12.0', zod: '^3.22.0' }),
    'package-lock.json': JSON.stringify({
      lockfileVersion: 3,
      packages: { '': {}, 'node_modules/zod': { version: '3.24.2' } },
    }),
    'server.js': server("server.tool('a', { a: z.string().datetime() }, run);"),
  });
  expect(zod).toBe('^3.22.0');
  expect(JSON.parse(text('package.json')).dependencies['zod-to-json-schema']).toBe('~3.24.5');
});
