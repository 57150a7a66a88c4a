import { realpathSync, statSync } from 'node:fs';
import { UsageError } from '../user-error.js';

/** The real path of a folder that the user named. */
export function resolveFolder(dir: string): string {
  const stats = statSync(dir, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`There is no folder ${dir}. Give the folder that holds your project.`);
  if (!stats.isDirectory()) throw new UsageError(`${dir} is a file. Give the folder that holds your project.`);
  return realpathSync(dir);
}
