import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Tree } from '../../../../transforms/kit/migration.js';
import { relativeTo } from '../../paths.js';
import type { Project } from '../projects.js';
import { managerOfProject } from './managers.js';
import { lay, runManager, type Workbench } from './workbench.js';

export interface Installation {
  /** The folders of the members, and of the packages that they link to. */
  readonly packageDirs: readonly string[];
  /** What a person would type. */
  readonly command: string;
  /** Why that command fails, if it does. */
  readonly rejected?: string;
  /** Whether the packages are there. npm is forced past a conflict between peers. */
  readonly usable: boolean;
}

/**
 * Installs a project on the workbench with scripts off. Only `node_modules` is kept from an earlier call, so a second
 * install is quick and the manager never sees a source or settings file. `wanted` are the members that matter.
 */
export async function install(
  bench: Workbench,
  tree: Tree,
  project: Project,
  wanted: readonly string[],
): Promise<Installation> {
  await keepOnlyModules(bench, project);
  const manager = managerOfProject(tree, project);
  const staged = await lay(bench, tree, project, manager);
  const filters =
    manager.family === 'pnpm' && project.members.length > 1
      ? [project.dir, ...wanted].map((dir) => `--filter={./${relativeTo(project.dir, dir)}}...`)
      : [];
  const subject = { packageDirs: staged.packageDirs, command: manager.command };

  const outcome = await runManager(bench, staged, [...manager.install, ...filters]);
  if (!('rejected' in outcome)) return { ...subject, usable: true };
  const canForce = manager.family === 'npm' && /ERESOLVE|EBADPLATFORM/.test(outcome.rejected);
  const usable = canForce && !('rejected' in (await runManager(bench, staged, [...manager.install, '--force'])));
  return { ...subject, rejected: outcome.rejected, usable };
}

async function keepOnlyModules({ root }: Workbench, project: Project): Promise<void> {
  if (!existsSync(root)) return;
  const old = `${root}.old`;
  await rename(root, old);
  for (const dir of project.members.filter((member) => existsSync(join(old, member, 'node_modules')))) {
    await mkdir(join(root, dir), { recursive: true });
    await rename(join(old, dir, 'node_modules'), join(root, dir, 'node_modules'));
  }
  await rm(old, { recursive: true, force: true });
}
