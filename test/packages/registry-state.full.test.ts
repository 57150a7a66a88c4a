import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { inDeclaredMajor, managerOfProject } from '../../src/packages/npm/install/managers.js';
import { programOf } from '../../src/packages/npm/install/run-manager.js';
import { withScratchCopy } from '../../src/packages/npm/install/scratch-copy.js';
import { projectsOf } from '../../src/packages/npm/projects.js';
import { PassingFault } from '../../src/user-error.js';
import { refreshed, verified } from '../verify/checks.js';
import { fetchManagers, manage, useRegistry } from './managers.js';
import { startRegistry } from './registry.js';
import { treeOf } from './tree.js';

const NEW_PNPMS = ['pnpm@11.0.0', 'pnpm@12.0.0'];
await fetchManagers();
for (const packageManager of NEW_PNPMS) {
  const tree = treeOf({ 'package.json': { packageManager } });
  const [project] = projectsOf(tree);
  await withScratchCopy('test', (copy) =>
    programOf(copy, inDeclaredMajor(managerOfProject(tree, project), tree, project)),
  );
}
const registry = await startRegistry('operator-token', 'max-age=300');
for (const version of ['1.0.0', '2.0.0']) registry.publish({ name: 'sdk', version });
registry.publish({ name: 'sdk', version: '2.1.0' }, {}, new Date().toISOString());

beforeAll(() => useRegistry(registry.url, 'operator-token'));
afterEach(() => registry.failWith(() => false));
afterAll(() => registry.stop());

const EMPTY_LOCK = { 'package-lock.json': { lockfileVersion: 3, packages: {} } };
const PNPM_LOCK = { 'pnpm-lock.yaml': "lockfileVersion: '9.0'\n\nimporters:\n\n  .: {}\n" };
const adding = (files, more, added) =>
  refreshed({ ...files, 'package.json': more }, { 'package.json': { ...more, ...added } });

it('gives no result when an optional package met an outage', async () => {
  registry.failWith((_, response) => Boolean(response.writeHead(429).end()));
  await expect(adding(EMPTY_LOCK, {}, { optionalDependencies: { extra: '^1' } })).rejects.toThrow(PassingFault);
});

it("gives no result when a check's install is cut off", async () => {
  registry.failWith((request) => Boolean(request.socket.destroy()));
  const changes = { 'package.json': { dependencies: { other: '^1' } } };
  await expect(verified({ 'package.json': {}, 'a.ts': '' }, changes)).rejects.toThrow(PassingFault);
});

it('asks again for a release that is newer than the cache', async () => {
  registry.publish({ name: 'moving', version: '1.0.0' });
  await manage({ 'package.json': { dependencies: { moving: '^1' } } });
  registry.publish({ name: 'moving', version: '2.0.0' });
  const { verification } = await adding(EMPTY_LOCK, {}, { dependencies: { moving: '^2' } });
  expect(verification.status).toBe('passed');
});

it.each([
  ['npm@11.0.0', { ...EMPTY_LOCK, '.npmrc': 'min-release-age=1' }],
  ['pnpm@10.0.0', { ...PNPM_LOCK, 'pnpm-workspace.yaml': 'minimumReleaseAge: 1440' }],
  ['yarn@4.19.0', { 'yarn.lock': '', '.yarnrc.yml': 'npmMinimalAgeGate: 1d' }],
  [
    'bun@1.5.0',
    {
      'bun.lock': { lockfileVersion: 1, workspaces: { '': {} }, packages: {} },
      'bunfig.toml': '[install]\nminimumReleaseAge = 86400',
    },
  ],
  ...NEW_PNPMS.map((packageManager) => [packageManager, PNPM_LOCK]),
])('%s locks the newest release that is old enough', async (packageManager, files) => {
  const result = await adding(files, { packageManager }, { dependencies: { sdk: '^2.0.0' } });
  expect(result.findings).toEqual([]);
  expect([...result.files.values()].join()).toMatch(/sdk(?:@|-|@npm:)2\.0\.0/);
});

it.each(NEW_PNPMS)(
  '%s rejects a release of today, and reads no overrides from the manifest',
  async (packageManager) => {
    const manifest = { packageManager, pnpm: { overrides: { sdk: '1.0.0' } } };
    const { verification } = await adding(PNPM_LOCK, manifest, { dependencies: { sdk: '^2.1.0' } });
    expect(verification).toMatchObject({ status: 'failed', detail: expect.stringMatching(/minimumReleaseAge|MATURE/) });
  },
);

it('leaves the lockfile of an unknown pnpm to a person', async () => {
  const { verification } = await adding(PNPM_LOCK, { packageManager: 'pnpm@99.0.0' }, { dependencies: { sdk: '^2' } });
  expect(verification).toMatchObject({ status: 'skipped', detail: expect.stringContaining('pnpm 99') });
});
