import { posix, relative, sep } from 'node:path';

export const SCRIPT = /\.[cm]?[jt]sx?$/;

/** The folder of a tree path; '' at the root. */
export function dirOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function fileIn(dir: string, name: string): string {
  return posix.join(dir, name);
}

/** The folder and those above it, nearest first, ending with ''. */
export function ancestors(dir: string): string[] {
  return dir === '' ? [''] : [dir, ...ancestors(dirOf(dir))];
}

export function isInside(path: string, dir: string): boolean {
  return dir === '' || path === dir || path.startsWith(`${dir}/`);
}

/** `path` as seen from `dir`, which contains it; '' for the folder itself. */
export function relativeTo(dir: string, path: string): string {
  return dir === '' ? path : path.slice(dir.length + 1);
}

/** A path on disk as a tree of the folder `root` would have it. */
export function treePath(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/');
}
