import { writeInside } from '../../sandbox/shell/files.js';
import type { InstalledProject, Side } from '../check.js';
import { snapshotOf } from './snapshot.js';

/** Gives the root of a side in which the named packages have their native addons. */
type AddonSnapshot = (side: Side, names: readonly string[]) => Promise<string>;

/** The binaries come from a repository's code, so they go into snapshots, where no package manager ever runs. */
export function addonSnapshots(context: InstalledProject, migrated: string): AddonSnapshot {
  const make: AddonSnapshot = async (side, names) => {
    const root =
      side === 'after' ? snapshotOf(migrated) : await context.withInstalled(side, async (from) => snapshotOf(from));
    await context.withWorkingCopy(side, async (copy) => {
      for (const path of await copy.buildAddons(names)) {
        const bytes = copy.readBytes(path);
        if (bytes) writeInside(root, path, bytes);
      }
    });
    return root;
  };
  const roots = new Map<string, Promise<string>>();
  return (side, names) => {
    const key = [side, ...names].join(' ');
    const root = roots.get(key) ?? make(side, names);
    roots.set(key, root);
    return root;
  };
}
