import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Migration } from '../../transforms/kit/migration.js';
import { codeOf, UserError } from '../user-error.js';
import { type Config, configAmong, refuseLongConfig, resolveConfig } from './config.js';

/** The folder's own config. Organisation defaults and `_extends` live on GitHub, and are not fetched. */
export async function readLocalConfig(dir: string, migrations: readonly Migration[]): Promise<Config> {
  const folders = readdirSync(dir).filter((name) => name.toLowerCase() === '.github');
  const namesIn = (folder: string): string[] =>
    readable(folder, () => (statSync(join(dir, folder)).isDirectory() ? readdirSync(join(dir, folder)) : []));
  const path = configAmong(folders.flatMap((folder) => namesIn(folder).map((name) => `${folder}/${name}`)));
  if (!path) return resolveConfig([], migrations);

  const file = readable(path, () => realpathSync(join(dir, path)));
  if (!file.startsWith(realpathSync(dir) + sep)) {
    throw new UserError(`${path} is a link that leads out of the folder. Replace it with the file itself.`);
  }
  const stats = statSync(file);
  if (!stats.isFile()) throw new UserError(`${path} is not a file.`);
  refuseLongConfig(path, stats.size);
  // The parser takes longer to load than a scan takes to run, and most folders have no config.
  const { parseConfig } = await import('./parse.js');
  const config = parseConfig(
    readable(path, () => readFileSync(file, 'utf8')),
    path,
    migrations,
  );
  if (config._extends) {
    process.stderr.write(
      `note: ${path} extends ${config._extends}, which is on GitHub and is not read for a folder.\n`,
    );
  }
  return resolveConfig([config], migrations);
}

function readable<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const code = codeOf(error);
    const cause = code === 'ENOENT' || code === 'ELOOP' ? 'it is a link that leads nowhere' : code;
    throw new UserError(`Cannot read ${path} (${cause}), so the config is not known. Mend that, and run again.`);
  }
}
