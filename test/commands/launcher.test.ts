import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { folder } from '../migrate/folders.js';

test('the Node that built sdkshift accepts the compiled code of both scripts', () => {
  const launch = `process.execArgv = [];
    import(process.argv[1]).then(({ loaded }) =>
      process.on('exit', () => console.error([...loaded.values()].map((script) => script.cachedDataRejected))));`;
  const args = ['-e', launch, resolve('dist/cli.js'), 'migrate', folder({ 'package.json': '{}' })];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', env: { PATH: process.env.PATH } });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '[ false, false ]\n' });
});

test('a script reaches the parts that are modules, such as the PHP parser', () => {
  const dir = folder({
    'composer.json': '{ "require": { "logiscape/mcp-sdk-php": "^1.7" } }',
    'tool.php': '<?php fn (Mcp\\Server\\Elicitation\\ElicitationContext $user) => $user->form("a", [], task: null);',
  });
  const args = [resolve('dist/cli.js'), 'migrate', '--no-lockfile', '--no-verify', dir];
  expect(spawnSync(process.execPath, args, { encoding: 'utf8' })).toMatchObject({ status: 0, stderr: '' });
  expect(readFileSync(join(dir, 'tool.php'), 'utf8')).toContain('form("a", []);');
});
