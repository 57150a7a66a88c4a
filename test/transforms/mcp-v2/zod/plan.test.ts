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

async function migrate(files: Record<string, string>) {
  const result = await migrateFiles(mcpV2, new Map(Object.entries({ 'package.json': manifest({}), ...files })));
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
  expect(text('server.js') + text('test/server.js')).toContain('inputSchema: fromZod3(');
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

test('`zod/v4` from 3.25 raises zod, and the bare specifier keeps its meaning', async () => {
  const { text, zod } = await migrate({
    'server.js': server(
      `import { z as z4 } from 'zod/v4';\nz.record(z.string());\nserver.tool('a', { a: z4.string() }, run);`,
    ),
  });
  expect(zod).toBe('^4.2.0');
  expect(text('server.js')).toContain("import { z } from 'zod/v3'");
  expect(text('server.js')).toContain('z4.object({ a: z4.string() })');
});

test('the adapter must be published with the sources', async () => {
  const { blockers } = await migrate({
    'package.json': manifest({}, { files: ['server.js'] }),
    'server.js': server("server.tool('a', { a: z.date() }, run);"),
  });
  expect(blockers).toEqual(['mcp-v2/zod-kept package.json']);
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
  expect(await withAlias('^3.25.0', 'npm:zod@^4.2.0')).toContain('.object({ a: other.string() })');
});

test('a field whose trail is lost moves with every file that could have made it', async () => {
  const { text } = await migrate({
    'server.js': server("export const add = (field) => server.tool('a', { a: z.string(), field }, run);"),
    'field.js': "import { z } from 'zod';\nglobalThis.add(z.record(z.number()));\n",
  });
  expect(text('field.js')).toContain('z.record(z.string(), z.number())');
});

test("a schema from another package is a check, even beside the project's zod 4", async () => {
  const files = {
    'package.json': manifest({ zod: '^4.2.0' }),
    'server.js': server("import { Id } from 'ids';\nserver.registerTool('a', { inputSchema: { Id } }, run);"),
  };
  const { findings } = await migrateFiles(mcpV2, new Map(Object.entries(files)));
  expect(findings).toContainEqual(expect.objectContaining({ rule: 'mcp-v2/zod-version', severity: 'check' }));
});

test('a file that only types the registered schemas gets the major that they end on', async () => {
  const { text } = await migrate({
    'server.js': server(PLAIN),
    'entry.ts': `import type { ZodRawShapeCompat } from '${V1}/server/zod-compat.js';\nexport type Entry = { shape: ZodRawShapeCompat };\n`,
  });
  expect(text('entry.ts')).toContain("import type { z } from 'zod';");
});
