import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Migration } from '../../transforms/kit/migration.js';
import { UserError } from '../user-error.js';
import { type Config, configPaths, resolveConfig } from './config.js';

/** The folder's own config. Organisation defaults and `_extends` live on GitHub, and are not fetched. */
export async function readLocalConfig(dir: string, migrations: readonly Migration[]): Promise<Config> {
  const path = configPaths.find((candidate) => existsSync(join(dir, candidate)));
  if (!path) return resolveConfig([], migrations);

  const file = realpathSync(join(dir, path));
  if (!file.startsWith(realpathSync(dir) + sep)) {
    throw new UserError(`${path} is a link that leads out of the folder. Replace it with the file itself.`);
  }
  // The parser takes longer to load than a scan takes to run, and most folders have no config.
  const { parseConfig } = await import('./parse.js');
  return resolveConfig([parseConfig(readFileSync(file, 'utf8'), path, migrations)], migrations);
}
