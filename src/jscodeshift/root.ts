import { existsSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { configPaths } from '../config/config.js';
import { UserError } from '../user-error.js';

const MARKS = ['package.json', 'pnpm-workspace.yaml', ...configPaths];

/**
 * The folder that the user gave, else the outermost one above the file, within its git repository, that has a manifest
 * or a config. So no project holds another, whose files would be written while it is being read.
 */
export function rootOf(file: string, given: unknown): string {
  if (given !== undefined) {
    if (typeof given === 'string' && existsSync(join(given, '/'))) return realpathSync(given);
    throw new UserError('--root is not a folder. Write --root=DIR, with the folder that holds your project.');
  }
  let root: string | undefined;
  for (let dir = dirname(resolve(file)); ; dir = dirname(dir)) {
    const isTop = dir === dirname(dir);
    // A manifest in one of these is usually left over from an install in the wrong place.
    if (root && (isTop || dir === homedir() || dir === tmpdir())) break;
    if (MARKS.some((mark) => existsSync(join(dir, mark)))) root = dir;
    if (isTop || existsSync(join(dir, '.git'))) break;
  }
  if (root) return realpathSync(root);
  throw new UserError('No package.json was found above this file, so it and others like it were left alone.');
}
