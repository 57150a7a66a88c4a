import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { writeChanges } from '../../src/migrate/write/write.js';
import { inDeclaredMajor, managerOfLockfile, managerOfProject } from '../../src/packages/npm/install/managers.js';
import { programOf } from '../../src/packages/npm/install/run-manager.js';
import { withScratchCopy } from '../../src/packages/npm/install/scratch-copy.js';
import { projectsOf } from '../../src/packages/npm/projects.js';
import { lockfile as lockfileCheck } from '../../src/verify/checks/lockfile/index.js';
import { folder } from '../migrate/folders.js';
import { checked, refreshed } from '../verify/checks.js';
import { startGitHost } from './git-host.js';
import { fetchManagers, MANAGERS, useRegistry } from './managers.js';
import { startRegistry } from './registry.js';
import { textOf, treeOf } from './tree.js';

const commandOf = async (manager) => (await withScratchCopy('test', (copy) => programOf(copy, manager))).command;
const binaryBun = (format: string) =>
  managerOfLockfile(
    treeOf({ 'bun.lockb': `#!/usr/bin/env bun\nbun-lockfile-format-v0\n${format}` }),
    { dir: '', members: [''], lockfiles: [] },
    'bun.lockb',
  );

function managerOf(packageManager: string) {
  const tree = treeOf({ 'package.json': { packageManager } });
  const [project] = projectsOf(tree);
  return inDeclaredMajor(managerOfProject(tree, project), tree, project);
}
const NATIVE_PNPM = { name: 'pnpm 12', packageManager: 'pnpm@12.0.0', lockfile: 'pnpm-lock.yaml' };

await fetchManagers();
await commandOf(managerOf(NATIVE_PNPM.packageManager));
await commandOf(binaryBun('\x02'));
const [registry, stranger] = [await startRegistry(), await startRegistry()];
const gitHost = await startGitHost({ name: 'forked', version: '1.0.0', dependencies: { 'for-fork': '^1' } });
const home = mkdtempSync(join(tmpdir(), 'owner-'));
for (const name of ['for-fork', 'for-far', 'peer', '@x/sdk']) registry.publish({ name, version: '1.0.0' });
registry.publish({ name: '@x/server', version: '2.0.0' });
stranger.publish({
  name: 'far',
  version: '1.0.0',
  dependencies: { 'for-far': '^1' },
  peerDependencies: { peer: '^1' },
});
const remote = { far: `${stranger.url}far/-/far-1.0.0.tgz`, forked: gitHost.range, peer: '^1.0.0' };

beforeAll(() => useRegistry(registry.url));
afterAll(() => {
  for (const server of [registry, stranger, gitHost]) server.stop();
  rmSync(home, { recursive: true });
});

/** Installs as the project's owner does, with git and every host in reach. */
async function installAsOwner(manager, cwd: string, manifest: object) {
  writeFileSync(join(cwd, 'package.json'), textOf(manifest));
  writeFileSync(join(cwd, '.npmrc'), `registry=${registry.url}\nallow-git=all\nallow-remote=all\n`);
  const berry = {
    npmRegistryServer: registry.url,
    unsafeHttpWhitelist: ['127.0.0.1'],
    approvedGitRepositories: ['**'],
  };
  writeFileSync(join(cwd, '.yarnrc.yml'), textOf({ ...berry, nodeLinker: 'node-modules' }));
  const [program, ...args] = await commandOf(manager);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    YARN_REGISTRY: manager.family === 'yarn' ? registry.url : undefined,
  };
  await execa(program, [...args, ...manager.lock], { cwd, env, extendEnv: false });
  return readFileSync(join(cwd, manager.lockfile), 'latin1');
}

it.each([...MANAGERS, NATIVE_PNPM])('$name keeps git and URL dependencies without asking their hosts', async (own) => {
  const manager = managerOf(own.packageManager);
  // Yarn 2 installs and packs what it takes from git, with a manager that it would download.
  const kept = { ...remote, ...(manager.family === 'berry' && { forked: undefined }) };
  const manifest = (sdk) => ({ name: 'app', dependencies: { ...sdk, ...kept } });
  const [before, after] = [manifest({ '@x/sdk': '^1.0.0' }), manifest({ '@x/server': '^2.0.0' })];
  const dir = folder();
  const old = await installAsOwner(manager, dir, before);
  const asked = stranger.requests.length + gitHost.requests.length;

  const declared = (json) => ({ ...json, packageManager: own.packageManager });
  const result = await refreshed(
    { 'package.json': declared(before), [own.lockfile]: old },
    { 'package.json': declared(after) },
  );
  expect(result.findings).toEqual([]);
  expect(stranger.requests.length + gitHost.requests.length).toBe(asked);
  expect(result.files.get(own.lockfile)).toBe(await installAsOwner(manager, dir, after));
});

it.each(['\x02', '\x03'])('refreshes a binary lockfile of Bun in its own format (%#)', async (format) => {
  const manager = binaryBun(format);
  const [before, after] = [{ '@x/sdk': '^1' }, { '@x/server': '^2' }].map((dependencies) => ({ dependencies }));
  const owners = folder({ 'bunfig.toml': '[install]\nsaveTextLockfile = false\n' });
  const old = await installAsOwner(manager, owners, before);
  expect(old).toContain(`format-v0\n${format}`);

  let dir = '';
  const prepare = (made: string) => {
    dir = made;
    writeFileSync(join(dir, 'bun.lockb'), old, 'latin1');
  };
  const { draft } = await checked([lockfileCheck], { 'package.json': before }, { 'package.json': after }, { prepare });
  expect(draft.findings).toEqual([]);
  await writeChanges(dir, [...draft.changes.values()]);
  expect(readFileSync(join(dir, 'bun.lockb'), 'latin1')).toContain(`format-v0\n${format}`);
  const [bun] = await commandOf(manager);
  const { stdout } = await execa(bun, ['bun.lockb'], { cwd: dir });
  expect(stdout).toContain('@x/server');
  expect(stdout).not.toContain('@x/sdk');
});
