import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { demoMigration, options, packageJson } from './demo-migration.js';
import { commit, folder, git, repository, write } from './folders.js';

const app = { 'package.json': packageJson({ a: '^1.2.0' }), 'app.js': "import 'a';\n" };

async function migrate(dir: string, changed = {}) {
  const migrations = [demoMigration('a', 'b')];
  const { report, changes } = await prepareMigration(dir, { ...options, ...changed }, undefined, { migrations });
  const keeping = changes.filter(({ path, after }) => path.endsWith('package.json') && after.includes('"a"'));
  const said = report.followUps.filter(({ rule, severity }) => rule === 'a-to-b/unread' && severity === 'check');
  return { keptIn: keeping.map(({ path }) => path), said: said.map(({ message }) => message.split('. ')[0]) };
}

function addSubmodule(dir: string, path: string) {
  mkdirSync(join(dir, path), { recursive: true });
  git(dir, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},${path}`);
}

const withFiles = (files) => (dir: string) => {
  write(dir, files);
  commit(dir);
};
const withLink = (path: string, target: string) => (dir: string) => {
  symlinkSync(target, join(dir, path));
  commit(dir);
};
const LFS = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`;

test.each([
  ['shared', 'a submodule', (dir) => addSubmodule(dir, 'shared')],
  ['tool.js', 'a Git LFS pointer', withFiles({ 'tool.js': LFS })],
  ['lib/package.json', 'a Git LFS pointer', withFiles({ 'lib/package.json': LFS })],
  ['keys.ts', 'encrypted', withFiles({ 'keys.ts': Buffer.from('\0GITCRYPT\0\xff\xfe', 'latin1') })],
  ['common', "a link to something that is not among the folder's files", withLink('common', '../common')],
  ['node_modules', 'a committed `node_modules`', withFiles({ 'node_modules/own/index.js': '' })],
  ['page.html', 'code in a `.html` file', withFiles({ 'page.html': '<script type="module">import "a/x"</script>' })],
  ['tool.coffee', 'code in a `.coffee` file', withFiles({ 'tool.coffee': "sdk = require 'a'" })],
  ['vendor/x', 'a vendored package', withFiles({ 'vendor/x/package.json': '{}', 'vendor/x/i.js': "import 'a';" })],
  [
    'far/tool.js',
    'not in this checkout',
    (dir) => {
      withFiles({ 'far/tool.js': '' })(dir);
      git(dir, 'sparse-checkout', 'set', 'near');
    },
  ],
])('%s, as %s, keeps the old SDK and is named', async (path, is, add) => {
  const dir = repository(app);
  add(dir);
  expect(await migrate(dir)).toEqual({ keptIn: ['package.json'], said: [`\`${path}\` was not read, as it is ${is}`] });
});

test('what holds no code, or is read under another name, keeps nothing', async () => {
  const dir = repository({
    ...app,
    'lib/util.js': '',
    'logo.png': LFS,
    'tool.php': LFS,
    'guide.mdx': "```js\nimport 'a';\n```\n",
    'guide.html': "<pre>import 'a'</pre><script>run()</script>",
    'test/fixtures/node_modules/x/index.js': '',
  });
  const links = { same: 'lib', 'main.js': './app.js', LICENSE: '../LICENSE', 'notes.md': '/notes.md' };
  for (const [path, target] of Object.entries(links)) withLink(path, target)(dir);
  expect(await migrate(dir)).toEqual({ keptIn: [], said: [] });
});

test('only the package that provides the SDK to it keeps it, and ignoring the path silences it', async () => {
  const dir = repository({ ...app, 'one/package.json': app['package.json'] });
  addSubmodule(dir, 'one/shared');
  expect((await migrate(dir)).keptIn).toEqual(['one/package.json']);
  expect(await migrate(dir, { ignorePaths: ['one/shared/'] })).toEqual({ keptIn: ['one/package.json'], said: [] });
});

describe('what Node runs is migrated', () => {
  const loads = "const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js');\n";
  test.each([
    ['bin/serve', `#!/usr/bin/env -S node --no-warnings\r\n${loads}`],
    ['bin/plain', `// Run it with node.\n'use strict';\n${loads}`],
    ['bin/typed', `#!/usr/bin/env tsx\n${loads}let port: number;\n`],
    ['octal.cjs', `${loads}chmod(0755, '\\033[0m');\n`],
    ['words.js', `${loads}var package = {}, interface;\nwith (package) delete interface;\n`],
  ])('%s', async (path, text) => {
    const dir = folder({ 'package.json': packageJson({ '@modelcontextprotocol/sdk': '^1.29.0' }), [path]: text });
    const { report, changes } = await prepareMigration(dir, options);
    expect(report.followUps).toEqual([]);
    expect(changes.find((change) => change.path === path)?.after).toBe(text.replace('sdk/server/mcp.js', 'server'));
  });

  test('a shell script or a note that only quotes an import is not', async () => {
    const quoting = { 'bin/demo': `#!/bin/sh\ncat <<END\n${loads}END\n`, NOTES: `How to start:\n${loads}` };
    const dir = folder({ 'package.json': packageJson({ '@modelcontextprotocol/sdk': '^1.29.0' }), ...quoting });
    expect((await prepareMigration(dir, options)).changes.map(({ path }) => path)).toEqual(['package.json']);
  });
});
