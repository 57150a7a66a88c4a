import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageJson } from '../migrate/demo-migration.js';
import { commit, folder, git, repository, snapshot, write } from '../migrate/folders.js';

const offline = ['--no-lockfile', '--no-verify'];
const cli = (cwd, ...args) =>
  execa('node', [resolve('dist/cli.js'), ...args], { cwd, reject: false, env: { FORCE_COLOR: '0' } });
const read = (dir, path) => readFileSync(join(dir, path), 'utf8');
const [v1, v2] = [{ '@modelcontextprotocol/sdk': '^1.25.0' }, { '@modelcontextprotocol/server': '^2.6.0' }];
const oldType = "export type { Tool } from '@modelcontextprotocol/sdk/types.js';\n";
const billing = `import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { Invoice } from 'schemas';

export const bill = (client: Client) => client.callTool({ name: 'invoice' }, Invoice);
`;
/** The arguments of the command that a brief ends with. */
const doneWhen = (brief) => /## Done when\n\n {4}sdkshift (.*)/.exec(brief)[1].split(' ');

test.each(['', 'app/'])(
  'a brief for the folder "%s" leads from a blocker to its fix, by its own command',
  async (sub) => {
    const root = repository({ [`${sub}package.json`]: packageJson(v1), [`${sub}a.ts`]: billing });
    const dir = join(root, sub);
    const { stdout: brief } = await cli(dir, 'migrate', '--brief', ...offline);
    expect(brief).toMatch(
      /## 1\. Fix: .*Rule mcp-v2\/call-tool-schema.*To do: .*At a\.ts:4\n.*> 4 \| export const bill/s,
    );
    const done = (...flags) => cli(dir, ...doneWhen(brief), ...offline, ...flags);
    expect(await done('--brief')).toMatchObject({ exitCode: 1, stdout: brief });

    commit(root);
    write(dir, { 'a.ts': read(dir, 'a.ts').replace(', Invoice)', ')'), 'later.ts': oldType });
    const before = snapshot(root);
    const left = await done('--json');
    expect([left.exitCode, JSON.parse(left.stdout).findings]).toMatchObject([
      1,
      [{ rule: 'mcp-v2/old-sdk', file: 'later.ts' }],
    ]);
    expect(snapshot(root)).toEqual(before);
    expect(await done('--fix')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('1 follow-up is fixed') });
  },
);

test('the brief of a blocked folder also lists what waits behind the blocker, and its command migrates', async () => {
  const socket = "import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';\n";
  const connect =
    'export const open = (client: Client, url: URL) => client.connect(new WebSocketClientTransport(url));\n';
  const dir = repository({ 'package.json': packageJson(v1), 'a.ts': socket + billing + connect });
  const { stdout: brief } = await cli(dir, 'migrate', '--brief', ...offline);
  expect(brief.match(/^Rule [\w/-]+/gm)).toEqual(['Rule mcp-v2/websocket-removed', 'Rule mcp-v2/call-tool-schema']);
  expect(await cli(dir, ...doneWhen(brief), ...offline)).toMatchObject({ exitCode: 1 });
  write(dir, { 'a.ts': billing.replace(', Invoice)', ')') });
  expect(await cli(dir, ...doneWhen(brief), ...offline)).toMatchObject({ exitCode: 0 });
  expect(read(dir, 'package.json')).not.toContain('@modelcontextprotocol/sdk');
});

test.each([
  ['without the old dependency', v2],
  ['with it', { ...v1, ...v2 }],
])('check --fix finishes a half-migrated folder %s, and then changes nothing', async (_name, dependencies) => {
  const dir = folder({ 'package.json': packageJson(dependencies), 'a.ts': oldType });
  const first = await cli(dir, 'check', '--fix', '--json', ...offline);
  expect(JSON.parse(first.stdout)).toMatchObject({ findings: [], fix: { verdict: { state: 'review' } } });
  expect([read(dir, 'a.ts'), JSON.parse(read(dir, 'package.json')).dependencies]).toMatchObject([
    "export type { Tool } from '@modelcontextprotocol/server';\n",
    v2,
  ]);
  expect(read(dir, 'package.json')).not.toContain('@modelcontextprotocol/sdk');
  const after = snapshot(dir);
  expect(await cli(dir, 'check', '--fix', ...offline)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^No findings/),
  });
  expect(snapshot(dir)).toEqual(after);
});

test('check --fix installs what it adds, runs the checks, and exits 1 on what only a person can do', async () => {
  const manifest = packageJson({ ...v2, zod: '^4.2.0' });
  const dir = folder({
    'package.json': manifest,
    'tsconfig.json': '{ "compilerOptions": { "module": "nodenext", "skipLibCheck": true } }',
    'a.ts': billing,
  });
  const { stdout, exitCode } = await cli(dir, 'check', '--fix', '--json');
  const { verification, followUps } = JSON.parse(stdout).fix;
  expect(verification.find(({ check }) => check === 'types').status).not.toBe('skipped');
  expect(followUps).toContainEqual(expect.objectContaining({ rule: 'mcp-v2/call-tool-schema' }));
  expect([exitCode, read(dir, 'package.json')]).toEqual([1, expect.stringContaining('@modelcontextprotocol/client')]);
});

test('check --fix leaves a folder that has not begun to migrate', async () => {
  const dir = folder({ 'package.json': packageJson(v1), 'a.ts': oldType });
  expect((await cli(dir, 'check', '--fix')).stdout).toContain('Nothing to check');
  expect(read(dir, 'a.ts')).toBe(oldType);
});

test.each([
  [['--base', 'nowhere'], 'git knows no commit "nowhere"'],
  [['--base=--output=x'], 'git knows no commit'],
  [['--base', 'HEAD'], 'nothing to migrate at HEAD'],
  [['--brief'], '--brief needs --base'],
])('check %j is wrong use', async (flags, words) => {
  const dir = repository({ 'package.json': packageJson(v2) });
  expect(await cli(dir, 'check', ...flags)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(words) });
  expect(git(dir, 'status', '--porcelain')).toBe('');
});
