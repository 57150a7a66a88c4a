import {
  constants,
  copyFileSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * Keeps an installed side beside the scratch copy, and as long, so that its servers can be started while the other side
 * is installed. Packages are hard links: a package manager replaces their files, and servers get them read-only.
 */
export function snapshotOf(root: string): string {
  const snapshot = mkdtempSync(join(dirname(root), 'snapshot-'));
  copyFolder(root, snapshot, false);
  return snapshot;
}

function copyFolder(from: string, to: string, isPackage: boolean): void {
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) {
      mkdirSync(target);
      copyFolder(source, target, isPackage || entry.name === 'node_modules');
    } else if (entry.isSymbolicLink()) symlinkSync(readlinkSync(source), target);
    else if (entry.isFile() && isPackage) linkSync(source, target);
    else if (entry.isFile()) copyFileSync(source, target, constants.COPYFILE_FICLONE);
  }
}
