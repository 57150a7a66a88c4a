import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { rootOf } from '../../src/jscodeshift/root.js';
import { ensurePrivateFolder } from '../../src/sandbox/scratch.js';
import { folder, repository, snapshot } from '../migrate/folders.js';
import { applyRest, commands, manifest, mcpProject, server, times } from './runs.js';

const unknownImport = "import { gone } from '@modelcontextprotocol/sdk/no/such/module.js';\ngone();\n";

test('several workers write what `migrate` writes, and say the rest once', async () => {
  const { jscodeshift, migrated, tmp } = commands();
  const files = {
    'package.json': manifest({}, { workspaces: ['packages/*'] }),
    '.github/sdkshift.yml': 'ignorePaths: ["**/kept.ts"]\n',
    'packages/a/package.json': mcpProject['package.json'],
    ...Object.fromEntries(Array.from({ length: 110 }, (_, index) => [`packages/a/src/s${index}.ts`, server])),
    'packages/a/src/saved.ts': `\uFEFF${server.replaceAll('\n', '\r\n')}`,
    'packages/a/src/plain.ts': 'export const a = 1;\n',
    'packages/a/src/script.js': server,
    'packages/a/tools/other.ts': server,
    'packages/b/package.json': mcpProject['package.json'],
    'packages/b/src/kept.ts': server,
    'packages/b/src/unknown.ts': unknownImport,
    'packages/b/unvisited.ts': unknownImport,
    'packages/c/package.json': manifest({}),
    'packages/c/src/index.ts': 'export {};\n',
  };
  const dir = folder(files);
  const expected = migrated('mcp-v2', files);
  const args = ['--cpus', '2', 'src', '../b/src', '../c/src'];
  const { stdout, stderr, status } = jscodeshift('mcp-v2', args, { cwd: join(dir, 'packages/a') });

  expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
  expect(times(stdout, 'files to free worker')).toBe(3);
  const followUpIn = (path: string) => {
    const { line, severity, rule, message } = expected.followUps.find(({ file }) => file === `packages/b/${path}`);
    return `${path} line ${line}: ${severity} ${rule}: ${message}`;
  };
  for (const said of [
    `REP ../b/${followUpIn('src/unknown.ts')}`,
    `did not visit:\n    packages/b/`,
    followUpIn('unvisited.ts'),
    'packages/a/package.json: remove @modelcontextprotocol/sdk\n',
    'packages/a/package.json: add @modelcontextprotocol/server ^2',
    'Until they are changed it is wrong',
    'were not written:\n    packages/a/src/script.js\n    packages/a/tools/other.ts\n',
    'Skipped 1 file (ignored by the config): packages/b/src/kept.ts',
    'does not depend on @modelcontextprotocol/sdk at a version <2): packages/c/src/index.ts',
  ]) {
    expect(times(stdout, said), `${said} in ${stdout}`).toBe(1);
  }

  const [before, written] = [snapshot(folder(files)), snapshot(dir)];
  const isHanded = (path: string) => /\/src\/.*\.ts$/.test(path);
  expect(Object.keys(written)).toEqual(Object.keys(before));
  for (const path in written) expect(written[path], path).toEqual((isHanded(path) ? expected.files : before)[path]);
  applyRest(stdout);
  expect(snapshot(dir)).toEqual(expected.files);
  await vi.waitFor(() => expect(readdirSync(tmp).filter((name) => name.includes('mcp-v2'))).toEqual([]), 60_000);
});

test('--dry writes nothing, in band and with absolute paths from stdin', () => {
  const { jscodeshift, tmp } = commands();
  const dir = folder(mcpProject);
  const before = snapshot(dir);
  const args = ['--dry', '--print', '--run-in-band', '--stdin', '--no-babel'];
  const { stdout, status } = jscodeshift('mcp-v2', args, { cwd: folder(), input: join(dir, 'src/server.ts') });
  expect(status).toBe(0);
  expect(stdout).toContain(server.replace('sdk/server/mcp.js', 'server'));
  expect(stdout).toContain('1 file would be left');
  expect(snapshot(dir)).toEqual(before);
  expect(readdirSync(tmp).filter((name) => name.startsWith('sdkshift-rest'))).toEqual([]);
});

test('a project that cannot be migrated gets one error that names the cause', () => {
  const sources = { 'src/a.ts': server, 'src/b.ts': server };
  const dirs = [
    folder(sources),
    folder({ ...sources, 'package.json': manifest({ '@modelcontextprotocol/server': '^2.0.0' }) }),
    folder({ ...sources, ...mcpProject, '.github/sdkshift.yml': 'ignorePaths: 3\n' }),
  ];
  const before = dirs.map(snapshot);
  const { stdout, status } = commands().jscodeshift('mcp-v2', ['--no-babel', ...dirs], { cwd: folder() });
  expect(status).toBe(1);
  expect(stdout).toContain('No package.json was found');
  expect(stdout).toContain('If you changed the dependency before the code, put it back');
  expect(stdout).toContain('.github/sdkshift.yml:1: ignorePaths');
  expect(stdout).toContain('3 errors\n0 unmodified\n4 skipped\n0 ok');
  expect(dirs.map(snapshot)).toEqual(before);
});

test('a worker that dies while it analyses does not hang the others', () => {
  const cwd = folder({ ...mcpProject, 'src/other.ts': server });
  const before = snapshot(cwd);
  const args = ['--no-babel', '--cpus', '2', 'src'];
  const { stdout, status } = commands().jscodeshift('mcp-v2', args, { cwd, env: { CRASH: '1' } });
  expect(stdout).toContain('died. No file there was changed');
  expect(status).toBe(1);
  expect(snapshot(cwd)).toEqual(before);
});

describe('the root', () => {
  test('is the outermost folder with a manifest or a config, within the repository', () => {
    const dir = repository({ 'web/pnpm-workspace.yaml': '', 'web/a/package.json': '{}', 'api/package.json': '{}' });
    expect(rootOf(join(dir, 'web/a/src/x.ts'), undefined)).toBe(join(dir, 'web'));
    expect(rootOf(join(dir, 'api/x.ts'), undefined)).toBe(join(dir, 'api'));
    mkdirSync(join(dir, 'web/a/.git'));
    expect(rootOf(join(dir, 'web/a/src/x.ts'), undefined)).toBe(join(dir, 'web/a'));
  });

  test('is the home folder only when there is no other', ({ onTestFinished }) => {
    const home = folder({ 'package.json': '{}', 'app/package.json': '{}' });
    vi.stubEnv('HOME', home);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(rootOf(join(home, 'app/x.ts'), undefined)).toBe(join(home, 'app'));
    expect(rootOf(join(home, 'src/x.ts'), undefined)).toBe(home);
  });

  test('can be given', () => {
    const dir = folder({ 'package.json': '{}', 'a/package.json': '{}' });
    expect(rootOf(join(dir, 'a/x.ts'), join(dir, 'a'))).toBe(join(dir, 'a'));
    for (const given of [true, join(dir, 'none'), join(dir, 'package.json')])
      expect(() => rootOf('x.ts', given)).toThrow('--root is not a folder');
  });
});

test('a shared folder must be closed to others, and no link', () => {
  const dir = folder();
  mkdirSync(join(dir, 'open'), { mode: 0o750 });
  symlinkSync(ensurePrivateFolder(join(dir, 'own')), join(dir, 'link'));
  for (const name of ['open', 'link']) expect(() => ensurePrivateFolder(join(dir, name))).toThrow('yours alone');
});
