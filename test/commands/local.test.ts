import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, test, vi } from 'vitest';
import { startProgress } from '../../src/commands/progress.js';
import { packageJson } from '../migrate/demo-migration.js';
import { commit, folder, git, repository, snapshot, write } from '../migrate/folders.js';

function sdkshift(cwd: string, ...args: string[]) {
  const env = { ...process.env, FORCE_COLOR: '', NO_COLOR: '', CI: 'true' };
  return spawnSync(process.execPath, [resolve('dist/cli.js'), ...args], { cwd, env, encoding: 'utf8' });
}

const offline = ['--no-lockfile', '--no-verify'];
const source =
  "#!/usr/bin/env node\nimport { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\r\nnew McpServer({ name: 'é', version: '1' });";
const server = { 'package.json': packageJson({ '@modelcontextprotocol/sdk': '^1.20.0' }), 'my bin/sérver.js': source };

describe('migrate', () => {
  test('rewrites in place, keeping the mode and every other byte, and then has nothing to do', () => {
    const dir = repository(server);
    const file = join(dir, 'my bin/sérver.js');
    chmodSync(file, 0o755);
    commit(dir);
    const first = sdkshift(dir, 'migrate', '--json', ...offline);
    expect(first).toMatchObject({ status: 0, stderr: '' });
    expect(JSON.parse(first.stdout).migrations).toMatchObject([
      { id: 'mcp-v2', changedFiles: ['my bin/sérver.js', 'package.json'] },
    ]);
    expect(JSON.parse(first.stdout).verdict).toEqual({
      state: 'review',
      headline: 'Review before merging',
      summary: expect.stringMatching(/^The type.*wire and calls checks did not run\.$/),
    });
    expect(readFileSync(file, 'utf8')).toBe(source.replace('sdk/server/mcp.js', 'server'));
    expect(statSync(file).mode & 0o777).toBe(0o755);

    commit(dir);
    expect(sdkshift(dir, 'migrate', ...offline)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Nothing to migrate'),
    });
    expect(git(dir, 'status', '--porcelain')).toBe('');
  });

  test('refuses uncommitted changes, except with --dry-run or --allow-dirty', () => {
    const dir = repository(server);
    write(dir, { 'notes.txt': 'mine' });
    const before = snapshot(dir);
    expect(sdkshift(dir, 'migrate', ...offline)).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^error: .*notes\.txt.*\n$/),
    });

    const dry = sdkshift(dir, 'migrate', '--dry-run', ...offline);
    expect(dry.stdout).toContain("\n+import { McpServer } from '@modelcontextprotocol/server';");
    expect(dry.stdout).toContain('Would migrate the MCP SDK to v2');
    expect(dry.stdout).not.toContain('\u001B');
    expect(snapshot(dir)).toEqual(before);

    expect(sdkshift(dir, 'migrate', '--allow-dirty', ...offline).stdout).toContain('Migrated the MCP SDK to v2');
    expect(snapshot(dir)).not.toEqual(before);
  });

  test.each<[string, string | Buffer]>([
    ['App.vue', `<script setup>\n${source.slice(source.indexOf('import'))}\n</script>`],
    ['Page.svelte', `<script>\n${source.slice(source.indexOf('import'))}\n</script>`],
    ['page.astro', `---\n${source.slice(source.indexOf('import'))}\n---`],
    ['latin1.js', Buffer.from(source, 'latin1')],
    ['utf16.js', Buffer.from(`\uFEFF${source}`, 'utf16le')],
    ['bundle.min.js', source],
    ['vendor/loose.js', source],
    ['huge.js', `${source}\n${'// filler\n'.repeat(300_000)}`],
  ])('never leaves %s on the old SDK in silence, nor corrupts it', (name, content) => {
    const dir = folder({ ...server, [name]: content });
    const { migrations, followUps } = JSON.parse(sdkshift(dir, 'migrate', '--json', ...offline).stdout);
    if (/vue|svelte|astro/.test(name) && migrations[0].changedFiles.includes(name)) {
      expect(readFileSync(join(dir, name), 'utf8')).toContain("'@modelcontextprotocol/server'");
    } else {
      expect(readFileSync(join(dir, name)).equals(Buffer.from(content))).toBe(true);
      expect(followUps).toContainEqual(expect.objectContaining({ file: name }));
    }
  });

  test('honours the config of the folder, under either extension, and an empty one', () => {
    const changed = (config: Record<string, string>) => {
      const files = { ...server, 'old/package.json': server['package.json'], 'old/a.js': source, ...config };
      const { stdout } = sdkshift(folder(files), 'migrate', '--json', '--dry-run', ...offline);
      return JSON.parse(stdout).migrations.flatMap(({ changedFiles }: { changedFiles: string[] }) => changedFiles);
    };
    expect(changed({ '.github/sdkshift.yml': '' })).toHaveLength(4);
    expect(changed({ '.github/sdkshift.yaml': 'ignorePaths: [old]' })).toEqual(['my bin/sérver.js', 'package.json']);
    expect(changed({ '.github/sdkshift.yml': 'migrations: { mcp-v2: false }' })).toEqual([]);
  });
});

describe('scan', () => {
  test('names what is outdated, Python too, and fails only with --check', () => {
    const dir = folder({ ...server, 'agent/requirements.txt': 'a2a-sdk==0.3.1\n' });
    const { status, stdout } = sdkshift(dir, 'scan');
    expect(status).toBe(0);
    expect(stdout).toMatch(/package\.json +@modelcontextprotocol\/sdk +\^1\.20\.0 → v2 +mcp-v2\n/);
    expect(stdout).toMatch(/agent\/requirements\.txt +a2a-sdk .* no migration for Python/);

    const checked = sdkshift(dir, 'scan', '.', '--check', '--json');
    expect(checked.status).toBe(1);
    expect(JSON.parse(checked.stdout).outdated).toMatchObject([{ migration: 'mcp-v2' }, { name: 'a2a-sdk' }]);
  });

  test('names a dependency that brings an old SDK, and does not fail for it', () => {
    const packages = {
      '': {},
      'node_modules/kit': { version: '1.2.0', dependencies: { '@a2a-js/sdk': '^0.3.0' } },
      'node_modules/@a2a-js/sdk': { version: '0.3.4' },
    };
    const dir = folder({
      'package.json': '{ "dependencies": { "kit": "^1.0.0" } }',
      'package-lock.json': JSON.stringify({ packages }),
    });
    const stdout = 'An old SDK arrives through\n  package.json  kit  1.2.0  a2a-v1\n';
    expect(sdkshift(dir, 'scan', '--check')).toMatchObject({ status: 0, stdout: expect.stringContaining(stdout) });
  });

  test('passes an empty folder', () => {
    expect(sdkshift(folder(), 'scan', '--check')).toMatchObject({
      status: 0,
      stdout: 'No outdated MCP or A2A SDK found.\n',
    });
  });
});

test('explain leads from a migration to a rule and its examples', () => {
  expect(sdkshift('.', 'explain').stdout).toContain('mcp-php-v2');
  expect(sdkshift('.', 'explain', 'mcp-php-v2').stdout).toMatch(/^mcp-php-v2\/oauth-issuer +OAuth/m);
  expect(sdkshift('.', 'explain', 'mcp-php-v2/oauth-issuer').stdout).toMatch(
    /\(security\)[\s\S]+\nBefore\n {2}new [\s\S]+\nAfter\n {2}new /,
  );
});

test.each([
  [['migrate', 'missing'], 2, 'There is no folder missing'],
  [['scan', 'package.json'], 2, 'package.json is a file'],
  [['migrate', '--only', 'mcp-v9'], 2, 'Choose from: mcp-v2'],
  [['migrate', '--dryrun'], 2, 'Did you mean --dry-run?'],
  [['explain', 'mcp-php-v2/issuer'], 2, 'Did you mean mcp-php-v2/oauth-issuer'],
  [[], 2, 'Usage: sdkshift'],
  [['migrate'], 1, 'package.json does not parse (line 1'],
  [['scan'], 1, 'package.json does not parse (line 1'],
])('%j exits %i with one message and no stack', (args, status, message) => {
  const done = sdkshift(folder({ 'package.json': '{,}' }), ...args);
  expect(done).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
  expect(done.stderr).not.toMatch(/^\s+at /m);
});

test.each([[[]], [['migrate']], [['scan']], [['explain']]])('%j --help has examples', (args) => {
  expect(sdkshift('.', ...args, '--help')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Examples:\n  sdkshift '),
  });
});

test('progress shows on a terminal only, and is cleared', () => {
  vi.stubEnv('TERM', 'xterm');
  const shown = (isTTY: boolean) => {
    const stream = Object.assign(new PassThrough(), { isTTY, columns: 12 });
    const progress = startProgress(stream);
    progress.update('Reading the folder');
    progress.stop();
    return stream.read()?.toString();
  };
  expect(shown(true)).toBe('\r\u001B[K⠋ Reading t\r\u001B[K');
  expect(shown(false)).toBeUndefined();
});
