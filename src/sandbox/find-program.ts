import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/** Looks a program up on the operator's PATH. Relative entries and `node_modules/.bin` may be a repository's. */
export function findProgram(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter((dir) => isAbsolute(dir) && !/node_modules[\\/]\.bin/.test(dir))
    .map((dir) => join(dir, name))
    .find((path) => existsSync(path));
}
