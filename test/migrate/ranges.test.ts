import { describe, expect, test } from 'vitest';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { options, packageJson } from './demo-migration.js';
import { folder } from './folders.js';

// However a manifest names an SDK, the real migrations move it or say why not.

const MCP = '@modelcontextprotocol/sdk';
const A2A = '@a2a-js/sdk';
const client = (name = MCP) => `export { Client } from '${name}/client/index.js';\n`;
const agent = (name = A2A) => `export type { Message } from '${name}';\n`;
const locked = (name, version) => ({
  'package-lock.json': JSON.stringify({
    lockfileVersion: 3,
    packages: { '': {}, [`node_modules/${name}`]: { version } },
  }),
});

async function outcome(dependencies, files) {
  const { report, changes } = await prepareMigration(
    folder({ 'package.json': packageJson(dependencies), ...files }),
    options,
  );
  return {
    changed: changes.map(({ path }) => path),
    reported: report.followUps.map(({ rule, file, line }) => `${rule} ${file}:${line}`),
  };
}

describe.each(['latest', '*', 'catalog:'])('the range %s', (range) => {
  test('needs no lockfile where the new SDK has other names', async () => {
    expect(await outcome({ [MCP]: range }, { 'a.ts': client() })).toEqual({
      changed: ['a.ts', 'package.json'],
      reported: [],
    });
  });

  test('is otherwise settled by the lockfile, or reported', async () => {
    const given = (files) => outcome({ [A2A]: range }, { 'a.ts': agent(), ...files });
    expect((await given(locked(A2A, '0.3.14'))).changed).toContain('package.json');
    expect(await given(locked(A2A, '1.3.0'))).toEqual({ changed: [], reported: [] });
    expect(await given({})).toEqual({ changed: [], reported: ['a2a-v1/constraint package.json:3'] });
  });
});

test('a catalog entry is migrated in the catalog', async () => {
  const files = { 'a.ts': client(), 'pnpm-workspace.yaml': `catalog:\n  '${MCP}': ^1.20.0\n` };
  expect(await outcome({ [MCP]: 'catalog:' }, files)).toEqual({
    changed: ['a.ts', 'package.json', 'pnpm-workspace.yaml'],
    reported: [],
  });
});

test.each([
  ['mcp-v2', `npm:${MCP}@^1.20.0`, client('old')],
  ['mcp-v2', `npm:${MCP}`, client('old')],
  ['a2a-v1', `npm:${A2A}@0.3.14`, agent('old')],
])('%s reports an SDK that is imported under an alias of %s', async (id, range, source) => {
  expect(await outcome({ old: range }, { 'a.ts': source })).toEqual({
    changed: [],
    reported: [`${id}/alias package.json:3`],
  });
});

test('an alias is reported beside the SDK that is migrated', async () => {
  const files = { 'a.ts': client(), 'b.ts': client('old') };
  expect(await outcome({ [MCP]: '^1.20.0', old: `npm:${MCP}@1.0.0` }, files)).toEqual({
    changed: ['a.ts', 'package.json'],
    reported: ['mcp-v2/alias package.json:4'],
  });
});

test.each(['github:acme/sdk#fix', 'acme/sdk', 'git+https://git.example/sdk.git', 'file:sdk.tgz'])(
  'an SDK from %s is not given up in silence',
  async (range) => {
    const reported = ['mcp-v2/fork package.json:3'];
    expect(await outcome({ [MCP]: range }, { 'a.ts': client() })).toEqual({
      changed: ['a.ts', 'package.json'],
      reported,
    });
  },
);

test("nor is another publisher's package that a member installs under the SDK's name", async () => {
  const member = { 'x/package.json': packageJson({ [MCP]: 'npm:@acme/sdk@1' }), 'x/a.ts': client() };
  expect((await outcome({ [MCP]: '^1.20.0' }, member)).reported).toEqual(['mcp-v2/fork x/package.json:3']);
});
