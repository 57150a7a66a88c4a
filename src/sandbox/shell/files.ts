import { isUtf8 } from 'node:buffer';
import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../user-error.js';

// The only way into and out of a folder in which a repository's code has run, or is running.

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK } = constants;
const LARGEST_BYTES = 32 * 1024 * 1024;

/** The text of a regular file. Undefined for a link, a pipe, a file that is too large, and one that is not UTF-8. */
export function readInside(root: string, path: string): string | undefined {
  const bytes = bytesInside(root, path);
  return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
}

export function bytesInside(root: string, path: string): Buffer | undefined {
  return atPlace(root, path, false, (place) => {
    const fd = openSync(place, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    try {
      const stats = fstatSync(fd);
      if (!stats.isFile() || stats.size > LARGEST_BYTES) return undefined;
      const buffer = Buffer.alloc(stats.size);
      return buffer.subarray(0, readSync(fd, buffer));
    } finally {
      closeSync(fd);
    }
  });
}

/** Puts a regular file in the place of whatever file or link is there. Does nothing where the way is blocked. */
export function writeInside(root: string, path: string, content: string | Buffer): void {
  atPlace(root, path, true, (place) => {
    const old = lstatSync(place, { throwIfNoEntry: false });
    rmSync(place, { force: true });
    writeFileSync(place, content, { flag: 'wx', mode: old?.isFile() && old.mode & 0o100 ? 0o755 : 0o644 });
  });
}

/** Calls `use` with a name for the path that leads through no link. Undefined when the file system refuses. */
export function atPlace<T>(root: string, path: string, makeFolders: boolean, use: (place: string) => T): T | undefined {
  const parts = path.split('/').filter((part) => part !== '' && part !== '.');
  const name = parts.pop();
  if (name === undefined || path.startsWith('/') || [...parts, name].includes('..')) return undefined;
  const opened: number[] = [];
  try {
    let folder = root;
    for (const part of parts) {
      const next = join(folder, part);
      if (makeFolders && !lstatSync(next, { throwIfNoEntry: false })) mkdirSync(next);
      const fd = openSync(next, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
      opened.push(fd);
      // By its descriptor, so that a script that is still running cannot swap the folder for a link.
      folder = process.platform === 'linux' ? `/proc/self/fd/${fd}` : next;
    }
    return use(join(folder, name));
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return undefined;
  } finally {
    for (const fd of opened) closeSync(fd);
  }
}
