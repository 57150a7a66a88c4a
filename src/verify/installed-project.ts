import { constants, copyFileSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { encodingOf } from '../packages/binary.js';
import { readJsonOrYaml } from '../packages/json.js';
import { CannotInstall } from '../packages/npm/install/cannot-install.js';
import { type Installation, install } from '../packages/npm/install/install.js';
import { installAvailable } from '../packages/npm/install/install-available.js';
import { programOf } from '../packages/npm/install/run-manager.js';
import { type ScratchCopy, withScratchCopy } from '../packages/npm/install/scratch-copy.js';
import { fileIn, isInside } from '../packages/paths.js';
import { openScratch, withScratch } from '../sandbox/scratch.js';
import { ownerFinder } from './affected-projects.js';
import type { InstalledProject, ProjectContext, Side } from './check.js';
import { pointedAtSources, sourceFinder } from './source-finder.js';
import { commitFiles, makeWorkingCopy, type WorkingCopy } from './working-copy/working-copy.js';

/** Larger files are media or data, which no check needs. */
const LARGEST_COPY_BYTES = 20 * 1024 * 1024;

export type MigratedSide = Pick<ProjectContext, 'after' | 'changed'>;

/** Gives the project with other sources on its migrated side. The dependencies must be the same, and nothing in use. */
type Revise = (migrated: MigratedSide) => Promise<InstalledProject>;

/**
 * Both sides take turns in one folder, where the second install is quick. A side is put there once everyone who has the
 * other is done. One that cannot be installed throws `CannotInstall`.
 */
export function withInstalledProject<T>(
  context: ProjectContext,
  use: (project: InstalledProject, revise: Revise) => Promise<T>,
): Promise<T> {
  const { kept, project } = context;
  // Apart from the install, so that no package manager ever sees what a repository's code has written.
  const inCopy = (copy: ScratchCopy): Promise<T> =>
    withScratch('work', (work) => use(...installedProject(context, copy, work)));
  // Without a lockfile, what is there already would decide what gets installed.
  if (!kept || project.lockfiles.length === 0) return withScratchCopy('verify', inCopy);
  return withScratchCopy('verify', inCopy, async (label, inFolder) => {
    kept.folder ??= await openScratch(label);
    return inFolder(kept.folder.dir);
  });
}

function installedProject(context: ProjectContext, copy: ScratchCopy, work: string): [InstalledProject, Revise] {
  let turn: { side: Side; ready: Promise<void>; users: Promise<unknown>[] } | undefined;
  const workingCopies: Partial<Record<Side, Promise<WorkingCopy>>> = {};
  let project: InstalledProject = {
    ...context,
    withInstalled(side, task) {
      if (turn?.side !== side) {
        const ready = Promise.allSettled(turn?.users ?? []).then(() => switchTo(side, copy, project));
        turn = { side, ready, users: [] };
      }
      const result = turn.ready.then(() => task(copy.root));
      turn.users.push(result);
      return result;
    },
    async withWorkingCopy(side, task) {
      workingCopies[side] ??= makeWorkingCopy(side, join(work, side), copy, project);
      return task(await workingCopies[side]);
    },
    programOf: (manager) => programOf(copy, manager),
  };

  const revise: Revise = async ({ after, changed }) => {
    const revised = changed.filter((path) => after.read(path) !== project.after.read(path));
    project = { ...project, after, changed };
    if (revised.length === 0) return project;
    if (turn?.side === 'after' && project.installs.after)
      copySources('after', copy.root, project, project.installs.after);
    if (workingCopies.after) await commitFiles(await workingCopies.after, after, revised);
    return project;
  };
  return [project, revise];
}

async function switchTo(side: Side, copy: ScratchCopy, context: ProjectContext): Promise<void> {
  const { installs, onProgress } = context;
  const installSide = async (wanted: Side): Promise<Installation> => {
    onProgress(`Installing the ${wanted === 'after' ? 'new' : 'old'} dependencies`);
    installs[wanted] = await (context.inPart ? installAvailable : install)(copy, context[wanted], context);
    return installs[wanted];
  };
  const installation = await installSide(side);
  if (!installation.usable) {
    // The old side tells whether that is the migration's doing.
    const before = side === 'before' ? installation : await installSide('before');
    throw new CannotInstall(`${installation.command} fails with ${before.rejected ?? installation.rejected}`);
  }
  copySources(side, copy.root, context, installation);
  onProgress(side === 'after' ? 'Checking the migrated code' : 'Comparing with the code as it was');
}

/** Puts one side's files around what was installed for it. */
function copySources(side: Side, root: string, context: ProjectContext, installation: Installation): void {
  const { project, [side]: tree } = context;
  // Files of other projects stay behind. Those above this one come along, for shared configs and sources.
  const ownerOf = ownerFinder(tree);
  const packageDirs = new Set(installation.packageDirs);
  const changed = new Set(context.changed);
  for (const path of tree.paths) {
    const owner = ownerOf(path) ?? '';
    if (path.split('/').includes('node_modules') || !(packageDirs.has(owner) || isInside(project.dir, owner))) continue;
    const [from, to] = [join(context.dir, path), join(root, path)];
    mkdirSync(dirname(to), { recursive: true });
    if (changed.has(path)) writeFileSync(to, tree.read(path) ?? '', encodingOf(path));
    else if (statSync(from).size <= LARGEST_COPY_BYTES) copyFileSync(from, to, constants.COPYFILE_FICLONE);
  }

  for (const dir of packageDirs) {
    const file = fileIn(dir, 'package.json');
    if (tree.read(file) === undefined) continue;
    const manifest = pointedAtSources(readJsonOrYaml(tree, file), sourceFinder(tree, dir));
    writeFileSync(join(root, file), JSON.stringify(manifest, null, 2));
  }
}
