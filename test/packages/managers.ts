import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { managerOfProject } from '../../src/packages/npm/install/managers.js';
import { runManager, writeManagerInput } from '../../src/packages/npm/install/run-manager.js';
import { withScratchCopy } from '../../src/packages/npm/install/scratch-copy.js';
import { projectsOf } from '../../src/packages/npm/projects.js';
import { treeOf } from './tree.js';

export const MANAGERS = [
  { name: 'npm', packageManager: 'npm@11.0.0', lockfile: 'package-lock.json', frozen: ['ci'] },
  { name: 'pnpm', packageManager: 'pnpm@10.0.0', lockfile: 'pnpm-lock.yaml', frozen: ['install', '--frozen-lockfile'] },
  { name: 'Yarn 1', packageManager: 'yarn@1.22.0', lockfile: 'yarn.lock', frozen: ['install', '--frozen-lockfile'] },
  { name: 'Yarn 4', packageManager: 'yarn@4.19.0', lockfile: 'yarn.lock', frozen: ['install', '--immutable'] },
  { name: 'Bun', packageManager: 'bun@1.5.0', lockfile: 'bun.lock', frozen: ['install', '--frozen-lockfile'] },
];

/** Runs the manager of the first project in `files`; by default to make its lockfile. */
export function manage(files, args?: string[]) {
  const tree = treeOf(files);
  const [project] = projectsOf(tree);
  const manager = managerOfProject(tree, project);
  return withScratchCopy('test', async (copy) =>
    runManager(copy, await writeManagerInput(copy, tree, project, manager), args ?? manager.lock),
  );
}

/** Fetches the managers from the real registry, which must happen before a mock takes its place. */
export async function fetchManagers() {
  for (const { packageManager } of MANAGERS.slice(1))
    await manage({ 'package.json': { packageManager } }, ['--version']);
}

/** Makes these the operator's npm settings. Returns the undo. */
export function useRegistry(url: string, token?: string) {
  const dir = mkdtempSync(join(tmpdir(), 'operator-'));
  const login = token ? `${url.replace('http:', '')}:_authToken=\${OPERATOR_TOKEN}\n` : '';
  writeFileSync(join(dir, 'npmrc'), `registry=${url}\n${login}`);
  vi.stubEnv('OPERATOR_TOKEN', token);
  vi.stubEnv('npm_config_userconfig', join(dir, 'npmrc'));
  vi.stubEnv('npm_config_registry', url);
  vi.stubEnv('npm_config_noproxy', '127.0.0.1');
  return () => {
    vi.unstubAllEnvs();
    rmSync(dir, { recursive: true });
  };
}
