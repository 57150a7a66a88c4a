import type { Tree } from '../../../../transforms/kit/migration.js';
import { isBinary } from '../../binary.js';
import type { LockfileResult, LockfileUpdate, RefreshInput } from '../../package-system.js';
import { fileIn } from '../../paths.js';
import { type Project, projectsOf } from '../projects.js';
import { CannotInstall } from './cannot-install.js';
import { restoredLockfile } from './lockfile-text.js';
import { inDeclaredMajor, type Manager, managerOfLockfile } from './managers.js';
import { lockPreferring } from './preferred.js';
import { type ManagerResult, runManager, writeManagerInput } from './run-manager.js';
import { withScratchCopy } from './scratch-copy.js';

/** The first of a project's manifests and workspace files that differs between the trees. */
function changedInput(before: Tree, after: Tree, { dir, members }: Project): string | undefined {
  const settings = ['pnpm-workspace.yaml', '.yarnrc.yml'].map((name) => fileIn(dir, name));
  const inputs = [...members.map((member) => fileIn(member, 'package.json')), ...settings];
  return inputs.find((path) => before.read(path) !== after.read(path));
}

export async function refresh({ before, after, preferred = {}, onProgress }: RefreshInput): Promise<LockfileResult[]> {
  const results: LockfileResult[] = [];
  for (const project of projectsOf(after).filter(({ lockfiles }) => lockfiles.length > 0)) {
    const manifest = changedInput(before, after, project);
    if (!manifest) continue;
    for (const name of project.lockfiles) {
      const manager = managerOfLockfile(after, project, name);
      const subject = { lockfile: fileIn(project.dir, name), manifest, command: manager.command };
      onProgress(`Refreshing ${subject.lockfile}`);
      const lock = (tree: Tree): Promise<LockfileUpdate> => refreshOne(before, tree, project, manager).catch(asSkipped);
      results.push({ ...subject, ...(await lockPreferring(preferred, { tree: after, project, manager }, lock)) });
    }
  }
  return results;
}

function asSkipped(error: unknown): LockfileUpdate {
  if (error instanceof CannotInstall) return { status: 'skipped', reason: error.message };
  throw error;
}

async function refreshOne(before: Tree, after: Tree, project: Project, usual: Manager): Promise<LockfileUpdate> {
  const manager = inDeclaredMajor(usual, after, project);
  const old = after.read(fileIn(project.dir, manager.lockfile)) ?? '';
  refuseUnsupportedLockfile(old, manager);
  const settings = ['.npmrc', 'pnpm-workspace.yaml'].map((name) => after.read(fileIn(project.dir, name))).join();
  if (manager.family === 'pnpm' && /shared-?workspace-?lockfile *[=:] *false/i.test(settings)) {
    throw new CannotInstall('each member of the workspace has a lockfile of its own');
  }
  return withScratchCopy('lockfile', async (copy) => {
    async function lock(tree: Tree, ...flags: string[]): Promise<ManagerResult> {
      const input = await writeManagerInput(copy, tree, project, manager, { lockOnly: true });
      const outcome = await runManager(copy, input, [...manager.lock, ...flags]);
      if ('rejected' in outcome || !manager.confirm) return outcome;
      return runManager(copy, input, [...manager.confirm, ...flags]);
    }

    let outcome = await lock(after);
    if ('rejected' in outcome) {
      const earlier = await lock(before);
      if (!('rejected' in earlier))
        return { status: 'failed', reason: `${manager.command} fails with ${outcome.rejected}` };
      // A project whose peers were already in conflict is installed with this flag.
      if (earlier.rejected.includes('ERESOLVE')) outcome = await lock(after, '--legacy-peer-deps');
      if ('rejected' in outcome) throw new CannotInstall(`${manager.command} already fails with ${earlier.rejected}`);
    }
    return { status: 'passed', text: restoredLockfile(old, outcome.lockText, manager, copy.operator) };
  });
}

/** Lockfiles that we could only get wrong. */
function refuseUnsupportedLockfile(text: string, { family, lockfile }: Manager): void {
  if (isBinary(lockfile) && !text.startsWith('#!/usr/bin/env bun\n')) throw new CannotInstall('Bun did not write it');
  if (/^(?:<{7}|>{7}) /m.test(text)) throw new CannotInstall('it holds merge conflict markers');
  if (/^pnpmfileChecksum:/m.test(text))
    throw new CannotInstall('it depends on a pnpmfile, which is code and is never run');
  if (family === 'berry' && text.includes('@file:')) throw new CannotInstall('it holds a checksum of a local folder');
}
