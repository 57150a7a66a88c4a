import { expect, test } from 'vitest';
import { detectProtocols } from '../../../src/migrate/detect.js';
import { prepareMigration } from '../../../src/migrate/prepare.js';
import { treeOf } from '../../../src/migrate/tree.js';
import { mcp2026 } from '../../../transforms/mcp-2026/index.js';
import { folder } from '../../migrate/folders.js';
import { migrateFiles } from '../kit/fixture-runner.js';
import { manifest } from './manifest.js';

const v1 = {
  'package.json': JSON.stringify({ type: 'module', dependencies: { '@modelcontextprotocol/sdk': '^1.29.0' } }, null, 2),
  'index.js': `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'old', version: '1.0.0' });
server.tool('hello', async () => ({ content: [] }));
await server.connect(new StdioServerTransport());
`,
};
const plan = (only?: string[]) =>
  prepareMigration(folder(v1), {
    only,
    lockfile: false,
    verify: false,
    ignorePaths: [],
    ignoreRules: [],
    settings: { a2aLegacyCompat: true },
  });

test('by default only the SDK moves, and the report names the next step', async () => {
  const { report } = await plan();
  expect(report.migrations).toMatchObject([{ id: 'mcp-v2', afterwards: expect.stringContaining('mcp-2026') }]);
});

test('both migrations run at once when both are asked for', async () => {
  const { report, changes } = await plan(['mcp-v2', 'mcp-2026']);
  expect(report.migrations.map(({ id }) => id)).toEqual(['mcp-v2', 'mcp-2026']);
  expect(report.migrations[1]?.rewrites).toMatchObject([{ rule: 'mcp-2026/stdio', count: 1 }]);
  expect(JSON.stringify(changes)).toContain('serveStdio(createServer, { transport: ');
});

test('once a server has moved, only what still fails is reported', async () => {
  const source = `import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
serveStdio(() => {
  const server = new McpServer({ name: 'new', version: '1.0.0' });
  server.server.oninitialized = () => server.server.listRoots();
  return server;
});`;
  const files = new Map([
    ['package.json', JSON.stringify(manifest)],
    ['index.js', source],
  ]);
  expect((await migrateFiles(mcp2026, files)).findings.map(({ rule }) => rule)).toEqual(['mcp-2026/input-required']);
});

test('a list of allowed headers is extended for where it goes, whatever words its file has', async () => {
  const source = `import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { McpServer } from '@modelcontextprotocol/server';
import allow from 'cors';
import express from 'express';
import { forward } from 'gateway';
import { browsers } from './settings.js';
const app = express();
app.use(allow({ ...browsers, origin: true }));
app.use(forward({ allowedHeaders: ['Accept'] }));
app.post('/mcp', express.json(), async (req, res) => {
  const transport = new NodeStreamableHTTPServerTransport();
  await new McpServer({ name: 'new', version: '1.0.0' }).connect(transport);
  await transport.handleRequest(req, res, req.body);
});`;
  const input = new Map([
    ['package.json', JSON.stringify(manifest)],
    ['index.js', source],
    ['settings.js', "export const browsers = { allowedHeaders: ['Accept'] };"],
  ]);
  const { files } = await migrateFiles(mcp2026, input);
  expect(files.get('settings.js')).toContain("['Accept', 'Mcp-Method', 'Mcp-Name', 'MCP-Protocol-Version']");
  expect(files.get('index.js')).toContain("forward({ allowedHeaders: ['Accept'] })");
});

test.each([
  ['new StdioServerTransport()', '2025 only'],
  ['// serveStdio(build)\nnew StdioServerTransport()', '2025 only'],
  ['serveStdio(build)', '2026-07-28 and 2025'],
  ["createMcpHandler(build, { legacy: 'reject' })", '2026-07-28 only'],
  [
    "createMcpHandler(build, { legacy: 'reject' }); isLegacyRequest(r); new NodeStreamableHTTPServerTransport()",
    '2026-07-28 and 2025',
  ],
  ['serveStdio(build); new NodeStreamableHTTPServerTransport()', '2026-07-28 and 2025, but 2025 only on HTTP'],
  ['new McpServer(info)', undefined],
])('scan says what %j speaks', async (code, speaks) => {
  const tree = treeOf(
    new Map([
      ['app/package.json', JSON.stringify(manifest)],
      ['app/index.js', `import '@modelcontextprotocol/server';\n${code}`],
      ['app/test/start.js', "import '@modelcontextprotocol/server';\nserveStdio(build)"],
    ]),
  );
  expect((await detectProtocols(tree)).map((server) => server.speaks)).toEqual(speaks ? [speaks] : []);
});
