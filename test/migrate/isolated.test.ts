import { expect, test } from 'vitest';
import { prepareIsolated } from '../../src/migrate/isolated.js';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { UserError } from '../../src/user-error.js';
import { options } from './demo-migration.js';
import { folder } from './folders.js';

const project = {
  'composer.json': '{ "require": { "logiscape/mcp-sdk-php": "^1.7" } }',
  'a.php': '<?php (new Mcp\\Client\\Client())->connect("php");',
};

test('gives the same plan and progress as a run in this process', async () => {
  const dir = folder(project);
  const [here, there]: [string[], string[]] = [[], []];
  const plan = await prepareIsolated(dir, options, { onProgress: (stage) => there.push(stage) });
  expect(plan).toEqual(await prepareMigration(dir, options, (stage) => here.push(stage)));
  expect(plan.report.followUps).toHaveLength(1);
  expect(there).toEqual(here);
});

test('passes on an error that is meant for the user', async () => {
  const planned = prepareIsolated(folder({ 'package.json': '{' }), options);
  await expect(planned).rejects.toThrow(UserError);
  await expect(planned).rejects.toThrow('package.json does not parse');
});

test('ends a job that runs out of time', async () => {
  await expect(prepareIsolated(folder(project), options, { timeoutMs: 1 })).rejects.toThrow('took longer than 1 s');
});

test('ends a job that runs out of memory', async () => {
  const dir = folder({ 'package.json': `{ "data": [${'{},'.repeat(4_000_000)}{}] }` });
  await expect(prepareIsolated(dir, options, { memoryMb: 48 })).rejects.toThrow('more than 48 MB');
});

test('rejects with the reason when it is aborted', async () => {
  const controller = new AbortController();
  const planned = prepareIsolated(folder(project), options, {
    signal: controller.signal,
    onProgress: () => controller.abort(new Error('draining')),
  });
  await expect(planned).rejects.toThrow('draining');
  await expect(prepareIsolated(folder(project), options, { signal: controller.signal })).rejects.toThrow('draining');
});
