import { expect, test } from 'vitest';
import { planMigration } from '../../src/migrate/plan.js';
import { UserError } from '../../src/user-error.js';
import { options, packageJson } from './demo-migration.js';
import { folder } from './folders.js';

// Sources that are sound but odd, through the real migrations.

const manifest = { 'package.json': packageJson({ '@modelcontextprotocol/sdk': '^1.20.0' }) };
const plan = (files) => planMigration(folder({ ...manifest, ...files }), options);
const client = `import { Client } from '@modelcontextprotocol/sdk/client/index.js';
export const client = new Client({ name: 'a', version: '1' });
`;

test('mixed line ends and a missing last one change nothing but themselves', async () => {
  const lines = [
    "import { Server } from '@modelcontextprotocol/sdk/server/index.js';",
    "import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';",
    "import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';",
    '// one',
    "const server = new Server({ name: 'a', version: '1' }, { capabilities: { tools: {} } });",
    'server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [] }));',
    '// two',
    '// three',
    'await server.connect(new StdioServerTransport());',
  ];
  const mixed = lines.reduce((text, line, index) => text + (index % 2 ? '\r\n' : '\n') + line);
  const [clean, odd] = (await plan({ 'a.js': `${lines.join('\n')}\n`, 'b.js': mixed })).changes;
  expect(odd.after).toContain("'tools/list'");
  expect(`${odd.after.replaceAll('\r\n', '\n')}\n`).toBe(clean.after);
  expect(odd.after.slice(odd.after.indexOf('// one'))).toBe(
    mixed.slice(mixed.indexOf('// one')).replace('ListToolsRequestSchema', "'tools/list'"),
  );
});

test('a sum of 20,000 terms is migrated', async () => {
  const { changes } = await plan({
    'a.ts': `${client}client.callTool({ name: ''${" + 'a'".repeat(20_000)} }, undefined, {});`,
  });
  expect(changes[0].after).toMatch(/'a' \}, \{\}\);$/);
});

test('nesting that the parser gives up on is a blocker in that file alone', async () => {
  const { report, changes } = await plan({
    'a.ts': client,
    'deep.ts': client + '['.repeat(20_000) + ']'.repeat(20_000),
  });
  expect(changes.map(({ path }) => path)).toEqual(['a.ts', 'package.json']);
  expect(changes[1].after).toContain('@modelcontextprotocol/sdk');
  expect(report.followUps).toMatchObject([
    { file: 'deep.ts', severity: 'blocker', message: expect.stringContaining('nested too deeply') },
  ]);
});

test('a chain that the type checker gives up on is refused with its cause', async () => {
  const planned = plan({ 'a.ts': `${client}client${'.a()'.repeat(20_000)}.callTool({}, undefined, {});` });
  await expect(planned).rejects.toThrow(UserError);
  await expect(planned).rejects.toThrow(/too deeply.*ignorePaths/);
});

test('a tracked build that holds the old SDK is named and not edited', async () => {
  const bundle = '// node_modules/@modelcontextprotocol/sdk/dist/esm/client/index.js\nvar Client = class {};\n';
  const { report, changes } = await plan({ 'src/index.ts': client, 'dist/index.js': bundle });
  expect(changes.map(({ path }) => path)).toEqual(['package.json', 'src/index.ts']);
  expect(report.followUps).toMatchObject([
    { file: 'dist/index.js', message: expect.stringContaining('Build it again') },
  ]);
});
