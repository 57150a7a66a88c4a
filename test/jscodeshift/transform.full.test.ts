import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { folder, git, repository, snapshot, write } from '../migrate/folders.js';
import { a2aProject, applyRest, commands, manifest, mcpProject, server, times } from './runs.js';

const projects = {
  'mcp-v2': mcpProject,
  'a2a-v1': a2aProject,
  'mcp-2026': {
    'package.json': manifest({ '@modelcontextprotocol/server': '^2.0.0' }),
    'src/server.ts': `import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

const server = new McpServer({ name: 'a', version: '1' });
await server.connect(new StdioServerTransport());
`,
  },
};

test('each entry of the packed package gives what its `sdkshift migrate` gives', () => {
  // From a copy without scripts, because `prepare` would rebuild dist/ under the other tests.
  const { scripts, ...published } = JSON.parse(readFileSync('package.json', 'utf8'));
  const source = folder({ 'package.json': JSON.stringify(published) });
  for (const path of published.files) cpSync(path, join(source, path), { recursive: true });
  const npm = (cwd: string, ...args: string[]) => execFileSync('npm', args, { cwd, encoding: 'utf8' }).trim();
  const home = folder({ 'package.json': '{}' });
  const flags = ['--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];
  npm(home, 'install', ...flags, join(source, npm(source, 'pack', '--silent')));

  const { jscodeshift, migrated } = commands(join(home, 'node_modules/sdkshift/dist'));
  for (const [id, files] of Object.entries(projects)) {
    const cwd = folder(files);
    const { stdout, stderr, status } = jscodeshift(id, ['src'], { cwd });
    expect({ id, stderr, status }).toEqual({ id, stderr: '', status: 0 });
    expect(stdout).toContain('0 skipped\n1 ok');
    if (stdout.includes('Not finished')) applyRest(stdout);
    expect(snapshot(cwd)).toEqual(migrated(id, files).files);
  }
});

test('a worker that comes when the others have written and gone still edits by the first analysis', () => {
  const { jscodeshift, migrated } = commands();
  const files = { ...a2aProject, 'src/again.ts': a2aProject['src/ask.ts'] };
  const cwd = folder(files);
  const { stdout, status } = jscodeshift('a2a-v1', ['--cpus', '2', 'src'], { cwd, env: { SECOND_WORKER: 'late' } });
  expect(status).toBe(0);
  expect(times(stdout, 'Project:')).toBe(1);
  applyRest(stdout);
  expect(snapshot(cwd)).toEqual(migrated('a2a-v1', files).files);
});

test('a second run on half migrated code is refused until the first is undone', () => {
  const { jscodeshift } = commands();
  const cwd = repository(a2aProject);
  const run = () => jscodeshift('a2a-v1', ['--run-in-band', 'src'], { cwd });
  expect(run().stdout).toMatch(/new files, which jscodeshift cannot create:\n {4}src\/.*\.ts\n/);
  const half = snapshot(cwd);
  expect(run()).toMatchObject({ status: 1, stdout: expect.stringContaining('half migrated') });
  expect(snapshot(cwd)).toEqual(half);

  git(cwd, 'checkout', '.');
  expect(run().status).toBe(0);
  expect(snapshot(cwd)).toEqual(half);
});

test.each([false, true])('a program that starts two runs gets two analyses (in band: %s)', (runInBand) => {
  const cwd = folder(mcpProject);
  const program = `
    const { run } = require(${JSON.stringify(resolve('node_modules/jscodeshift/src/Runner.js'))});
    const options = { dry: true, print: true, runInBand: ${runInBand} };
    const once = () => run(${JSON.stringify(resolve('dist/jscodeshift/mcp-v2.cjs'))}, ['src'], options);
    once().then(() => require('node:fs').appendFileSync('src/server.ts', '// added')).then(once);`;
  const { stdout } = commands().node([join(folder({ 'runs.cjs': program }), 'runs.cjs')], { cwd });
  expect(stdout).toContain(`${server.replace('sdk/server/mcp.js', 'server')}// added`);
  expect(times(stdout, '0 errors\n0 unmodified\n0 skipped\n1 ok')).toBe(2);
});

test('a source that is not the analysed one is refused', () => {
  const cwd = folder(mcpProject);
  const wrapper = `
    const transform = require(${JSON.stringify(resolve('dist/jscodeshift/mcp-v2.cjs'))}).default;
    module.exports = (file, ...rest) => transform({ ...file, source: '// new\\n' + file.source }, ...rest);`;
  const before = snapshot(cwd);
  const { stdout, status } = commands(folder({ 'jscodeshift/chain.cjs': wrapper })).jscodeshift('chain', ['src'], {
    cwd,
  });
  expect(stdout).toContain('src/server.ts is not the text that sdkshift analysed');
  expect(status).toBe(1);
  expect(snapshot(cwd)).toEqual(before);
});

test('files outside the project, or that it passes over, are named and left alone', () => {
  const outside = folder({ 'linked.ts': server });
  const cwd = repository({ ...mcpProject, '.gitignore': 'out\n' });
  write(cwd, { 'out/copy.ts': server });
  symlinkSync(join(outside, 'linked.ts'), join(cwd, 'src/linked.ts'));
  const { stdout } = commands().jscodeshift('mcp-v2', ['.'], { cwd });
  expect(stdout).toMatch(/ERR src\/linked\.ts .*outside the project/);
  expect(stdout).toMatch(/Skipped 1 file \(ignored by git.*\): out\/copy\.ts/);
  for (const path of ['src/linked.ts', 'out/copy.ts']) expect(readFileSync(join(cwd, path), 'utf8')).toBe(server);
});

test('the patch applies in a project that is a subfolder of its repository, with CRLF and a BOM', () => {
  const { jscodeshift, migrated } = commands();
  const files = { ...a2aProject, 'package.json': `\uFEFF${a2aProject['package.json'].replaceAll('\n', '\r\n')}` };
  const cwd = repository({ 'README.md': '' });
  write(join(cwd, "it's here"), files);
  applyRest(jscodeshift('a2a-v1', ['.'], { cwd }).stdout);
  expect(snapshot(join(cwd, "it's here"))).toEqual(migrated('a2a-v1', files).files);
});
