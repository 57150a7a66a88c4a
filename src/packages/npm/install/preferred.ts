import satisfies from 'semver/functions/satisfies.js';
import type { Tree } from '../../../../transforms/kit/migration.js';
import { editJson } from '../../edit-json.js';
import type { LockfileUpdate } from '../../package-system.js';
import { fileIn } from '../../paths.js';
import type { Project } from '../projects.js';
import type { Manager } from './managers.js';

/**
 * npm locks a release that fits the Node it runs on. pnpm and Yarn 1 lock the newest, and their installs may then
 * refuse it. Both keep what is locked, so a passing override steers them and leaves no trace in the manifest.
 */
export async function lockPreferring(
  preferred: Readonly<Record<string, string>>,
  { tree, project, manager }: { tree: Tree; project: Project; manager: Manager },
  lock: (tree: Tree) => Promise<LockfileUpdate>,
): Promise<LockfileUpdate> {
  const plain = await lock(tree);
  if (plain.status !== 'passed' || !['pnpm', 'yarn'].includes(manager.family)) return plain;
  const [manifest, lockfile] = [fileIn(project.dir, 'package.json'), fileIn(project.dir, manager.lockfile)];
  const exceeds = (text: string, name: string, range: string): boolean =>
    versionsIn(text, name).some((version) => !satisfies(version, range));
  const missed = Object.entries(preferred).filter(
    ([name, range]) => exceeds(plain.text, name, range) && !exceeds(tree.read(lockfile) ?? '', name, range),
  );
  if (missed.length === 0) return plain;

  const overriding = missed.reduce(
    (text, [name, range]) => editJson(text, ['resolutions', name], range),
    tree.read(manifest) ?? '',
  );
  const steered = await lock(withFile(tree, manifest, overriding));
  const settled = steered.status === 'passed' ? await lock(withFile(tree, lockfile, steered.text)) : plain;
  return settled.status === 'passed' ? settled : plain;
}

/** pnpm has the version in an entry's key, and Yarn on the line below it. */
function versionsIn(lockText: string, name: string): string[] {
  const lines = lockText.split('\n');
  return lines.flatMap((line, index) => {
    const key = line.replace(/^ {0,2}['"]?\/?/, '');
    if (!key.startsWith(`${name}@`)) return [];
    const below = /^ +version "(.+)"/.exec(lines[index + 1] ?? '')?.[1];
    return below ?? /^\d[\w.+-]*/.exec(key.slice(name.length + 1))?.[0] ?? [];
  });
}

function withFile(tree: Tree, path: string, text: string): Tree {
  return { ...tree, read: (wanted) => (wanted === path ? text : tree.read(wanted)) };
}
