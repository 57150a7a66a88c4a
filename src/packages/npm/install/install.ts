import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Package, Tree } from '../../../../transforms/kit/migration.js';
import { relativeTo } from '../../paths.js';
import type { Project } from '../projects.js';
import { managerOfProject } from './managers.js';
import { runManager, writeManagerInput } from './run-manager.js';
import type { ScratchCopy } from './scratch-copy.js';

/** The part of a project that an install is for. */
export interface InstallScope {
  readonly project: Project;
  /** Those whose dependencies matter. */
  readonly members: readonly Package[];
}

export interface Installation {
  /** The folders of the members, and of the packages that they link to. */
  readonly packageDirs: readonly string[];
  /** What a person would type. */
  readonly command: string;
  /** Why that command fails, if it does. */
  readonly rejected?: string;
  /** Whether the packages are there. npm is forced past a conflict between peers. */
  readonly usable: boolean;
  /** The lockfile as the manager left it. */
  readonly lockText?: string;
  /** The dependencies that a partial install lacks. */
  readonly missing?: readonly string[];
}

/**
 * Installs a project in the scratch copy with scripts off. Only `node_modules` is kept from an earlier call, so a second
 * install is quick and the manager never sees a source or settings file.
 */
export async function install(
  copy: ScratchCopy,
  tree: Tree,
  { project, members }: InstallScope,
): Promise<Installation> {
  const manager = managerOfProject(tree, project);
  // Bun removes nothing, so a package that the new dependencies no longer bring would still be found.
  await keepOnlyModules(copy, manager.family === 'bun' ? [] : project.members);
  const input = await writeManagerInput(copy, tree, project, manager);
  const filters =
    manager.family === 'pnpm' && project.members.length > 1
      ? [project, ...members].map(({ dir }) => `--filter={./${relativeTo(project.dir, dir)}}...`)
      : [];
  const subject = { packageDirs: input.packageDirs, command: manager.command };

  const outcome = await runManager(copy, input, [...manager.install, ...filters]);
  if (!('rejected' in outcome)) return { ...subject, ...outcome, usable: true };
  const canForce = manager.family === 'npm' && /ERESOLVE|EBADPLATFORM/.test(outcome.rejected);
  const usable = canForce && !('rejected' in (await runManager(copy, input, [...manager.install, '--force'])));
  return { ...subject, rejected: outcome.rejected, usable };
}

async function keepOnlyModules({ root }: ScratchCopy, members: readonly string[]): Promise<void> {
  if (!existsSync(root)) return;
  const old = `${root}.old`;
  await rename(root, old);
  for (const dir of members.filter((member) => existsSync(join(old, member, 'node_modules')))) {
    await mkdir(join(root, dir), { recursive: true });
    await rename(join(old, dir, 'node_modules'), join(root, dir, 'node_modules'));
  }
  await rm(old, { recursive: true, force: true });
}
