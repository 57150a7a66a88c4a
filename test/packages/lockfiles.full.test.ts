import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { diffLines } from 'diff';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { install } from '../../src/packages/npm/install/install.js';
import { withScratchCopy } from '../../src/packages/npm/install/scratch-copy.js';
import { projectsOf } from '../../src/packages/npm/projects.js';
import { refreshed } from '../verify/checks.js';
import { fetchManagers, MANAGERS, manage, useRegistry } from './managers.js';
import { startRegistry } from './registry.js';
import { treeOf } from './tree.js';

let registry: Awaited<ReturnType<typeof startRegistry>>;
let restore: () => void;

beforeAll(async () => {
  await fetchManagers();
  registry = await startRegistry('operator-token');
  restore = useRegistry(registry.url, 'operator-token');
  registry.publish({ name: 'old-helper', version: '1.0.0' });
  registry.publish({ name: 'new-helper', version: '1.0.0' });
  registry.publish({ name: '@x/sdk', version: '1.0.0', dependencies: { 'old-helper': '^1' } });
  registry.publish({ name: '@x/sdk', version: '2.0.0' });
  registry.publish({ name: '@x/server', version: '2.0.0', dependencies: { 'new-helper': '^1' } });
  registry.publish({ name: 'plugin', version: '1.0.0', peerDependencies: { '@x/sdk': '^1' } });
});
afterAll(() => {
  restore();
  registry.stop();
});

/** The lockfile that a user of the public registry would have. */
async function lockOf(files) {
  const { lockText, rejected } = await manage(files);
  expect(rejected).toBeUndefined();
  const bun = lockText.includes('"workspaces": {');
  return lockText.replace(/http:\/\/127[^/]+\/([^"\s]+)/g, (_, path) =>
    bun ? '' : `https://registry.npmjs.org/${path}`,
  );
}

describe.each(MANAGERS)('$name', ({ packageManager, lockfile, frozen }) => {
  it('leaves nothing of one side for the other to find', async () => {
    const sideOn = async (range) => {
      const files = { 'package.json': { name: 'app', packageManager, dependencies: { '@x/sdk': range } } };
      return treeOf({ ...files, [lockfile]: await lockOf(files) });
    };
    const sides = [await sideOn('^1.0.0'), await sideOn('^2.0.0')];
    const hasHelper = await withScratchCopy('test', async (copy) => {
      const found = [];
      for (const tree of sides) {
        await install(copy, tree, { project: projectsOf(tree)[0], members: [] });
        const modules = join(copy.root, 'node_modules');
        found.push(['', '.pnpm/node_modules'].some((dir) => existsSync(join(modules, dir, 'old-helper'))));
      }
      return found;
    });
    expect(hasHelper).toEqual([true, false]);
  });

  it('refreshes a workspace through a private mirror, changing only the subtree of the SDK', async () => {
    const bystander = `bystander-${packageManager.replace(/\W/g, '')}`;
    registry.publish({ name: bystander, version: '1.0.0' });
    const member = (sdk) => ({ name: 'app', version: '1.0.0', dependencies: { ...sdk, [bystander]: '^1.0.0' } });
    const files = {
      'package.json': { private: true, packageManager, workspaces: ['packages/*'] },
      'packages/app/package.json': member({ '@x/sdk': '^1.0.0' }),
    };
    const old = (await lockOf(files)).replaceAll('\n', '\r\n');
    registry.publish({ name: bystander, version: '1.1.0' });

    const changes = { 'packages/app/package.json': member({ '@x/server': '^2.0.0' }) };
    const result = await refreshed({ ...files, [lockfile]: old }, changes);
    expect(result.verification).toMatchObject({ status: 'passed' });
    const text = result.files.get(lockfile);
    expect(text).toContain('new-helper');
    expect(text).not.toMatch(/old-helper|127\.0\.0\.1|1\.1\.0|[^\r]\n/);
    const changed = diffLines(old, text).filter((part) => part.added || part.removed);
    expect(changed.map((part) => part.value).join('')).not.toMatch(/bystander.*1\.0\.0\.tgz|ersion"?: [3-9]/);
    expect(await manage({ ...files, ...changes, [lockfile]: text }, frozen)).not.toHaveProperty('rejected');
  });
});

describe('a lockfile that cannot be refreshed', () => {
  const manifest = (range) => ({ dependencies: { '@x/sdk': range, plugin: '^1' } });

  it('fails with the conflict and the command, while another project in the repository is refreshed', async () => {
    const plain = (range) => ({ dependencies: { '@x/sdk': range } });
    const before = {
      'a/package.json': manifest('^1'),
      'a/package-lock.json': await lockOf({ 'package.json': manifest('^1') }),
      'b/package.json': plain('^1'),
      'b/npm-shrinkwrap.json': await lockOf({ 'package.json': plain('^1') }),
    };
    const result = await refreshed(before, { 'a/package.json': manifest('^2'), 'b/package.json': plain('^2') });
    expect([...result.files.keys()]).toEqual(['b/npm-shrinkwrap.json']);
    expect(result.verification.status).toBe('failed');
    expect(result.findings).toMatchObject([
      { rule: 'm/lockfile', severity: 'blocker', file: 'a/package.json', line: 3 },
    ]);
    expect(result.findings[0].message).toMatch(/ERESOLVE.*plugin.*run `npm install` in `a`/);
  });

  it('does not drop a workspace member that is not among the files', async () => {
    const root = (range) => ({
      workspaces: ['vendor/*'],
      packageManager: 'yarn@4.19.0',
      dependencies: { '@x/sdk': range },
    });
    const lock = await lockOf({ 'package.json': root('^1'), 'vendor/copy/package.json': { name: 'copy' } });
    const result = await refreshed({ 'package.json': root('^1'), 'yarn.lock': lock }, { 'package.json': root('^2') });
    expect([result.files.size, result.verification.detail]).toEqual([0, expect.stringContaining('`vendor/copy`')]);
  });

  it.each([
    ['bun.lockb', 'binary', /did not write.*Run `bun install`/],
    ['pnpm-lock.yaml', "lockfileVersion: '9.0'\npnpmfileChecksum: abc\n", /pnpmfile.*Run `pnpm install/],
  ])('leaves %s to a person', async (name, text, message) => {
    const result = await refreshed(
      { 'package.json': manifest('^1'), [name]: text },
      { 'package.json': manifest('^2') },
    );
    expect(result.verification.status).toBe('skipped');
    expect(result.findings[0].message).toMatch(message);
  });
});
