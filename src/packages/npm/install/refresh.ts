import type { Tree } from '../../../../transforms/kit/migration.js';
import type { LockfileResult } from '../../ecosystem.js';
import { fileIn } from '../../paths.js';
import { type Project, projectsOf } from '../projects.js';
import { restoredLockfile } from './lockfile-text.js';
import { type Manager, managerOfLockfile } from './managers.js';
import { Refusal } from './refusal.js';
import { lay, type Outcome, runManager, withWorkbench } from './workbench.js';

/** The first of a project's manifests and workspace files that differs between the trees. */
function changedInput(before: Tree, after: Tree, { dir, members }: Project): string | undefined {
  const settings = ['pnpm-workspace.yaml', '.yarnrc.yml'].map((name) => fileIn(dir, name));
  const inputs = [...members.map((member) => fileIn(member, 'package.json')), ...settings];
  return inputs.find((path) => before.read(path) !== after.read(path));
}

export async function refresh(
  before: Tree,
  after: Tree,
  onProgress?: (text: string) => void,
): Promise<LockfileResult[]> {
  const results: LockfileResult[] = [];
  for (const project of projectsOf(after).filter(({ lockfiles }) => lockfiles.length > 0)) {
    const manifest = changedInput(before, after, project);
    if (!manifest) continue;
    for (const name of project.lockfiles) {
      const manager = managerOfLockfile(after, project, name);
      const subject = { lockfile: fileIn(project.dir, name), manifest, command: manager.command };
      onProgress?.(`Refreshing ${subject.lockfile}`);
      try {
        const outcome = await refreshOne(before, after, project, manager);
        results.push(
          'rejected' in outcome
            ? { ...subject, status: 'failed', reason: `${manager.command} fails with ${outcome.rejected}` }
            : { ...subject, status: 'passed', text: outcome.lockText },
        );
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        results.push({ ...subject, status: 'skipped', reason: error.message });
      }
    }
  }
  return results;
}

async function refreshOne(before: Tree, after: Tree, project: Project, manager: Manager): Promise<Outcome> {
  const old = after.read(fileIn(project.dir, manager.lockfile)) ?? '';
  refuseUnrepeatable(old, manager);
  const settings = ['.npmrc', 'pnpm-workspace.yaml'].map((name) => after.read(fileIn(project.dir, name))).join();
  if (manager.family === 'pnpm' && /shared-?workspace-?lockfile *[=:] *false/i.test(settings)) {
    throw new Refusal('each member of the workspace has a lockfile of its own');
  }
  return withWorkbench('lockfile', async (bench) => {
    async function lock(tree: Tree, ...flags: string[]): Promise<Outcome> {
      const staged = await lay(bench, tree, project, manager);
      const outcome = await runManager(bench, staged, [...manager.lock, ...flags]);
      if ('rejected' in outcome || !manager.confirm) return outcome;
      return runManager(bench, staged, [...manager.confirm, ...flags]);
    }

    let outcome = await lock(after);
    if ('rejected' in outcome) {
      const earlier = await lock(before);
      if (!('rejected' in earlier)) return outcome;
      // A project whose peers were already in conflict is installed with this flag.
      if (earlier.rejected.includes('ERESOLVE')) outcome = await lock(after, '--legacy-peer-deps');
      if ('rejected' in outcome) throw new Refusal(`${manager.command} already fails with ${earlier.rejected}`);
    }
    return { lockText: restoredLockfile(old, outcome.lockText, manager, bench.operator) };
  });
}

/** Lockfiles that we could only get wrong. */
function refuseUnrepeatable(text: string, { family, lockfile }: Manager): void {
  if (lockfile === 'bun.lockb') throw new Refusal('it is binary, and only text lockfiles are refreshed');
  if (/^(?:<{7}|>{7}) /m.test(text)) throw new Refusal('it holds merge conflict markers');
  if (/^pnpmfileChecksum:/m.test(text)) throw new Refusal('it depends on a pnpmfile, which is code and is never run');
  if (family === 'berry' && text.includes('@file:')) throw new Refusal('it holds a checksum of a local folder');
}
