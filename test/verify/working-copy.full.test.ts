import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, it as anywhere, beforeAll, expect } from 'vitest';
import { hasSandbox } from '../machine.js';
import { fetchManagers, MANAGERS, useRegistry } from '../packages/managers.js';
import { startRegistry } from '../packages/registry.js';
import { inProject } from './checks.js';

const it = anywhere.runIf(hasSandbox);

await fetchManagers();
const registry = await startRegistry('operator-token');
beforeAll(() => useRegistry(registry.url, 'operator-token'));
afterAll(registry.stop);
registry.publish(
  { name: 'tool', version: '1.0.0', bin: { tool: 'cli.js' }, scripts: { postinstall: 'echo built > made.txt' } },
  {
    'cli.js': "#!/usr/bin/env node\nconsole.log('tool', require('fs').readFileSync(__dirname + '/made.txt', 'utf8'));",
  },
);
registry.publish({ name: 'downloads', version: '1.0.0', scripts: { install: 'exit 1' } });

const here = { dir: '', timeoutMs: 60_000 };

it.each(MANAGERS)('runs install scripts, scripts and programs with $name', async ({ packageManager }) => {
  const [name] = packageManager.split('@');
  const manifest = {
    name: 'app',
    packageManager,
    dependencies: { tool: '1.0.0', downloads: '1.0.0' },
    scripts: { prepare: 'tool > prepared.txt', inner: 'tool', outer: `${name} run inner && npx tool` },
    pnpm: { onlyBuiltDependencies: ['tool', 'downloads'] },
    trustedDependencies: ['tool', 'downloads'],
  };
  await inProject({ 'package.json': manifest, 'a.js': 'old' }, { 'a.js': 'new' }, (project) =>
    project.withWorkingCopy('after', async (copy) => {
      const { ok, output } = await copy.run(`${name} run outer && env && cat ~/.npmrc; true`, here);
      expect([ok, output.match(/^tool built$/gm)?.length], output).toEqual([true, 2]);
      expect(output).toContain('CI=true');
      expect(output).not.toContain('operator-token');
      expect(copy.read('prepared.txt')).toContain('tool built');
    }),
  );
});

it('holds each side as its owner has it, and keeps what commands write from the shared install', async () => {
  const manifest = { main: 'dist/a.js', dependencies: { tool: '1.0.0' } };
  const files = {
    'package.json': manifest,
    'src/a.js': 'old',
    'run.sh': '#!/bin/sh\necho old',
    'site/package.json': { dependencies: { other: '1' } },
    'vendor/lib/package.json': {},
  };
  const prepare = (dir) => {
    chmodSync(join(dir, 'run.sh'), 0o755);
    symlinkSync('src/a.js', join(dir, 'link'));
    execFileSync('git', ['init', '-q', dir]);
  };
  const look = './run.sh; cat link; echo; ls site vendor/lib | grep -c json; git status --porcelain';
  const use = async (project) => {
    await project.withWorkingCopy('after', async (after) => {
      expect((await after.run(look, here)).output).toBe('new\nnew\n2');
      expect(JSON.parse(after.read('package.json'))).toEqual(manifest);
      expect((await after.run('echo x > node_modules/tool/cli.js && echo x > src/a.js', here)).ok).toBe(true);
      await project.withInstalled('after', async (root) => {
        expect(readFileSync(join(root, 'src/a.js'), 'utf8')).toBe('new');
        expect(readFileSync(join(root, 'node_modules/tool/cli.js'), 'utf8')).toContain('made.txt');
        expect(existsSync(join(root, 'node_modules/tool/made.txt'))).toBe(false);
      });
      const before = await project.withWorkingCopy('before', (copy) => copy.run(look, here));
      expect(before.output).toBe('old\nold\n2');
    });
  };
  await inProject(files, { 'src/a.js': 'new', 'run.sh': '#!/bin/sh\necho new' }, use, { prepare });
});

it.each([
  ['pnpm has not been allowed to', { packageManager: 'pnpm@10.0.0' }, {}],
  ['.npmrc turns off', {}, { '.npmrc': 'ignore-scripts=true' }],
])('runs no install script that %s', async (_, fields, files) => {
  const manifest = { dependencies: { tool: '1.0.0' }, ...fields };
  await inProject({ 'package.json': manifest, 'a.js': '', ...files }, { 'a.js': 'new' }, (project) =>
    project.withWorkingCopy('after', async (copy) => {
      expect((await copy.run('tool', here)).output).toMatch(/ENOENT.*made\.txt/);
    }),
  );
});
