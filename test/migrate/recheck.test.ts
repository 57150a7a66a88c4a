import { expect, test } from 'vitest';
import { withBranchSettings } from '../../src/migrate/review/branch-settings.js';
import { treeOf } from '../../src/migrate/tree.js';
import { staleLockfiles } from '../../src/verify/checks/lockfile/stale.js';
import { afterEdit, manifest, offline } from './after-edit.js';
import { packageJson } from './demo-migration.js';
import { folder } from './folders.js';

const calls = {
  ...manifest,
  'a.ts': `import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { Invoice, Receipt } from 'schemas';

export async function bill(client: Client) {
  await client.callTool({ name: 'invoice' }, Invoice);
  await client.callTool({ name: 'receipt' }, Receipt);
}
`,
};

test.each([
  ['moves the lines', (text) => `// Billing\n${text}`, [6, 7]],
  ['mends the first', (text) => text.replace(', Invoice)', ')'), [6]],
  [
    'edits the first and mends the second',
    (text) => text.replace("'invoice'", "'bill'").replace(', Receipt)', ')'),
    [5],
  ],
  [
    'silences the first',
    (text) => text.replace('  await', '  // sdkshift-ignore mcp-v2/call-tool-schema\n  await'),
    [7],
  ],
  ['deletes the code', () => '', []],
])('a person who %s leaves the right follow-ups open', async (_name, edit, lines) => {
  const { open, fixed } = await afterEdit(calls, edit);
  expect(open.map(({ line }) => line)).toEqual(lines);
  expect(fixed.size).toBe(2 - lines.length);
});

test.each([
  ['moves it', (text) => text.replace(/.*WebSocket.*\n/g, '').replace('sdk/client/index.js', 'client'), 2],
  ['only edits it', (text) => `// Billing\n${text}`, 0],
])(
  'a file that was kept on the old SDK has its own follow-ups only once it has moved: a person %s',
  async (_name, edit, count) => {
    const socket = "import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';\n";
    const use =
      'export const open = (client: Client, url: URL) => client.connect(new WebSocketClientTransport(url));\n';
    const apart = "export type { Tool } from '@modelcontextprotocol/sdk/types.js';\n";
    const { open } = await afterEdit({ ...calls, 'a.ts': socket + calls['a.ts'] + use, 'b.ts': apart }, edit);
    expect(open.filter(({ rule }) => rule.endsWith('call-tool-schema'))).toHaveLength(count);
  },
);

test('a lockfile is stale once a person has changed the dependencies and not it', () => {
  const tree = (zod, lock) =>
    treeOf(
      new Map([
        ['package.json', packageJson({ zod })],
        ['yarn.lock', `# ${lock}`],
      ]),
    );
  const stale = (head) =>
    staleLockfiles('rule', 'npm', ['yarn.lock'], { base: tree('^3', 'a'), ours: tree('^4', 'b'), head }).length;
  expect([tree('^4', 'b'), tree('^5', 'b'), tree('^5', 'c'), tree('^4', 'a')].map(stale)).toEqual([0, 1, 0, 1]);
});

test("the checks take a branch's `verify`, unless the base turns them off", async () => {
  const dirs = [folder(), folder({ '.github/sdkshift.yml': 'verify: { command: node a.js }' })];
  const used = async (verify) => (await withBranchSettings({ ...offline, verify }, ...dirs)).options.verify;
  expect([await used({}), await used(false)]).toEqual([{ command: 'node a.js' }, false]);
});
