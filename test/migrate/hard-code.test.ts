import { expect, test } from 'vitest';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { UserError } from '../../src/user-error.js';
import { options, packageJson } from './demo-migration.js';
import { folder } from './folders.js';

// Sources that are sound but odd, through the real migrations.

const manifest = { 'package.json': packageJson({ '@modelcontextprotocol/sdk': '^1.20.0' }) };
const plan = (files) => prepareMigration(folder({ ...manifest, ...files }), options);
const client = `import { Client } from '@modelcontextprotocol/sdk/client/index.js';
export const client = new Client({ name: 'a', version: '1' });
`;

test('mixed line ends and a missing last one change nothing but themselves', async () => {
  const lines = [
    "import { Server } from '@modelcontextprotocol/sdk/server/index.js';",
    "import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';",
    '// one',
    "const server = new Server({ name: 'a', version: '1' }, { capabilities: { tools: {} } });",
    'server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [] }));',
    '// two',
    '// three',
    'await server.close();',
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

test.each([
  ['nesting', '['.repeat(20_000) + ']'.repeat(20_000)],
  ['a chain of calls', `client${'.a()'.repeat(20_000)}.callTool({}, undefined, {});`],
])('%s past the limit is a blocker in that file alone', async (_, deep) => {
  const needsChecker = `${client}client.a().callTool({}, undefined, {});`;
  const { report, changes } = await plan({ 'a.ts': needsChecker, 'deep.ts': client + deep });
  expect(changes.map(({ path }) => path)).toEqual(['a.ts', 'package.json']);
  expect(changes[1].after).toContain('@modelcontextprotocol/sdk');
  expect(report.followUps).toMatchObject([
    { file: 'deep.ts', severity: 'blocker', message: expect.stringContaining('nested too deeply') },
  ]);
});

test('variables that lead further than the type checker can follow are refused with the cause', async () => {
  const aliases = Array.from({ length: 5000 }, (_, index) => `const v${index + 1} = v${index};`).join('\n');
  const planned = plan({ 'a.ts': `${client}const v0 = client;\n${aliases}\nv5000.callTool({}, undefined, {});` });
  await expect(planned).rejects.toThrow(UserError);
  await expect(planned).rejects.toThrow(/too deeply.*ignorePaths/);
});

test.each([
  ['mcp-v2/unmigrated', manifest, client, 'client.callTool(params, undefined, { timeout: 5 });'],
  [
    'a2a-v1/unreadable-file',
    { 'package.json': packageJson({ '@a2a-js/sdk': '^0.3.0' }) },
    "import { ClientFactory } from '@a2a-js/sdk/client';\nexport const client = await new ClientFactory().createFromUrl(url);\n",
    "(await client.getTask({ id })).status.state === 'completed';",
  ],
])('%s names a component that uses the SDK through a module', async (rule, files, module, use) => {
  const { report } = await plan({
    ...files,
    'client.ts': module,
    'other.ts': 'export const client = {};',
    'App.vue': `<script setup>\nimport { client } from './client';\n${use}\n</script>`,
    'Page.svelte': `<script>\nimport { client } from '$lib/client';\n${use}\n</script>`,
    'idle.astro': "---\nimport { client } from './client';\nawait client.close();\n---",
    'look-alike.astro': `---\nimport { client } from './other';\n${use}\n---`,
  });
  expect(report.followUps.filter(({ file }) => !file.endsWith('.ts') && file !== 'package.json')).toMatchObject([
    { rule, file: 'App.vue', line: 3 },
    { rule, file: 'Page.svelte', line: 3 },
  ]);
});

test('a tracked build that holds the old SDK is named and not edited', async () => {
  const bundle = '// node_modules/@modelcontextprotocol/sdk/dist/esm/client/index.js\nvar Client = class {};\n';
  const { report, changes } = await plan({ 'src/index.ts': client, 'dist/index.js': bundle });
  expect(changes.map(({ path }) => path)).toEqual(['package.json', 'src/index.ts']);
  expect(report.followUps).toMatchObject([
    { file: 'dist/index.js', message: expect.stringContaining('Build it again') },
  ]);
});
