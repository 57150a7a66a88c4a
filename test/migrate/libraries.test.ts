import { expect, test } from 'vitest';
import type { LibraryUse } from '../../src/migrate/options.js';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { recheckAgainst } from '../../src/migrate/review/against-base.js';
import { doneCommand } from '../../src/report/brief.js';
import { options, packageJson } from './demo-migration.js';
import { folder, repository, write } from './folders.js';

const SDK = '@modelcontextprotocol/sdk';
const IMPORT = `import { McpServer } from '${SDK}/server/mcp.js';\n`;
const migrate = (files, libraries?: LibraryUse[]) =>
  prepareMigration(folder(files), { ...options, only: ['mcp-v2'], libraries });
const textOf = ({ changes }, path) => changes.find((change) => change.path === path)?.after;

const kit = {
  'package.json': JSON.stringify({ name: '@acme/kit', exports: './index.js', dependencies: { [SDK]: '^1.25.0' } }),
  'index.js': `${IMPORT}
export const create = async (name) => new McpServer({ name, version: '1' });
export const shared = new McpServer({ name: 'shared', version: '1' });
export function serve(name, setUp) { setUp(new McpServer({ name, version: '1' })); }
export const wrapped = () => ({ tool: (name, run) => shared.tool(name, () => run()) });
export const either = (fake) => (fake ? { tool() {} } : shared);
`,
};
const use = (release?): LibraryUse[] => [{ migration: 'mcp-v2', manifest: 'package.json', name: '@acme/kit', release }];
const release = {
  version: '2.0.0',
  peers: { '@modelcontextprotocol/server': '^2.6.0' },
  requires: [],
  skipsMajor: false,
};

test("a user's calls on a library's servers are rewritten, though it never names the SDK", async () => {
  const provides = (await migrate(kit)).report.migrations[0].provides['@acme/kit'];
  expect(Object.keys(provides).sort()).toEqual(['create()', 'serve(1)(0)', 'shared']);

  const app = `import { create, either, serve, shared, wrapped } from '@acme/kit';
(await create('a')).tool('a', (extra) => run(extra.signal));
shared.tool('b', () => run());
serve('c', (server) => server.tool('c', () => run()));
wrapped().tool('d', () => run());
either().tool('e', () => run());
`;
  const result = await migrate(
    { 'package.json': packageJson({ '@acme/kit': '~1.2.0' }), 'app.js': app },
    use({ ...release, provides }),
  );
  expect(textOf(result, 'app.js')).toBe(
    app.replace(/\.tool\(('[abc]'),/g, '.registerTool($1, {},').replace('extra.signal', 'extra.mcpReq.signal'),
  );
  expect(JSON.parse(textOf(result, 'package.json')).dependencies).toEqual({ '@acme/kit': '~2.0.0' });
  expect(doneCommand(result.report, { base: 'abc' })).toBe(
    'sdkshift check --base abc --only mcp-v2 --library @acme/kit@2.0.0',
  );
});

test('code that hands a server to a library moves with its release, and not before', async () => {
  const files = {
    'package.json': packageJson({ '@acme/kit': '^1.0.0', [SDK]: '^1.25.0' }),
    'app.js': `${IMPORT}import { listen } from '@acme/kit';\nlisten(new McpServer({ name: 'a', version: '1' }));\n`,
  };
  expect((await migrate(files, use())).changes).toEqual([]);
  const moved = await migrate(files, use(release));
  expect(JSON.parse(textOf(moved, 'package.json')).dependencies).toEqual({ '@acme/kit': '^2.0.0', ...release.peers });
  expect(moved.report.followUps.filter(({ severity }) => severity !== 'info')).toEqual([]);
});

test('a library is not raised under code that has to stay', async () => {
  const files = {
    'package.json': packageJson({ '@acme/kit': '^1.0.0', [SDK]: '^1.25.0' }),
    'app.js': `import { WebSocketClientTransport } from '${SDK}/client/websocket.js';\nnew WebSocketClientTransport(url);\n`,
  };
  expect((await migrate(files, use(release))).changes).toEqual([]);
});

test('a library that is raised already is left alone', async () => {
  expect((await migrate({ 'package.json': packageJson({ '@acme/kit': '^2.1.0' }) }, use(release))).changes).toEqual([]);
});

test('a clone can judge a branch that only raises a library, once it is named', async () => {
  const dir = repository({ 'package.json': packageJson({ '@acme/kit': '^1.0.0' }) });
  write(dir, { 'package.json': packageJson({ '@acme/kit': '^2.0.0' }) });
  const unchecked = (given) => ({ ...given, lockfile: false, verify: false });
  const judge = (library?) => recheckAgainst(dir, 'HEAD', { only: ['mcp-v2'], library }, unchecked, () => {});
  await expect(judge()).rejects.toThrow('nothing to migrate');
  expect((await judge(['@acme/kit@2.0.0'])).report.migrations).toMatchObject([{ libraries: ['@acme/kit@2.0.0'] }]);
});
