import { afterAll, beforeAll, expect, it } from 'vitest';
import { refresh } from '../../src/packages/npm/install/refresh.js';
import { fetchManagers, MANAGERS, manage, useRegistry } from './managers.js';
import { startRegistry } from './registry.js';
import { treeOf } from './tree.js';

let registry: Awaited<ReturnType<typeof startRegistry>>;
let restore: () => void;

beforeAll(async () => {
  await fetchManagers();
  registry = await startRegistry('token');
  restore = useRegistry(registry.url, 'token');
  for (const version of ['1.0.0', '2.0.0']) registry.publish({ name: '@x/adapter', version });
  registry.publish({ name: 'old', version: '1.0.0' });
  registry.publish({ name: 'new', version: '1.0.0', dependencies: { '@x/adapter': '^1 || ^2' } });
});
afterAll(() => {
  restore();
  registry.stop();
});

it.each(MANAGERS.slice(1, 3))('$name locks the preferred release, with no trace of how', async (manager) => {
  const { packageManager, lockfile, frozen } = manager;
  const manifest = (name: string) => ({ 'package.json': { packageManager, dependencies: { [name]: '^1.0.0' } } });
  const old = { [lockfile]: (await manage(manifest('old'))).lockText };
  const [before, after] = ['old', 'new'].map((name) => treeOf({ ...manifest(name), ...old }));
  const [{ text }] = await refresh({ before, after, preferred: { '@x/adapter': '^1.0.0' }, onProgress() {} });

  expect(text).toMatch(/adapter[@-]1\.0\.0/);
  expect(text).not.toMatch(/2\.0\.0|overrides|adapter@\^1\.0\.0/);
  expect((await manage({ ...manifest('new'), [lockfile]: text }, frozen)).rejected).toBeUndefined();
});
