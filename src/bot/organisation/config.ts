import { migrations } from '../../../transforms/index.js';
import { type Config, configPaths, resolveConfig } from '../../config/config.js';
import { ConfigError } from '../../config/error.js';
import { parseConfig } from '../../config/parse.js';
import type { ConfigFile } from '../../config/schema.js';
import type { Access } from '../../github/access.js';
import { type Listing, readBlob, readFile } from '../../github/files.js';
import type { Bot, Visit } from '../visit.js';

/** The repository that holds an organisation's defaults. */
export const sharedRepository = '.github';

const maxExtends = 5;

interface Source {
  readonly name: string;
  readonly text: string;
}

/** The organisation's config is invalid. That is reported once, where it lives, and not in each repository. */
export class SharedConfigError extends ConfigError {}

export async function readConfig({ bot, repository }: Visit, listing: Listing): Promise<Config> {
  const { access, owner, name } = repository;
  const [listed] = configPaths.flatMap((path) => listing.files.filter((file) => file.path === path));
  const own = listed
    ? { name: listed.path, text: await readBlob(repository, listed.sha) }
    : listing.truncated && (await findSource(access, owner, name, configPaths));
  if (name === sharedRepository && own) forgetSharedConfig(bot, owner);
  const shared = name === sharedRepository ? [] : await readSharedFiles(bot, access, owner);
  return resolveConfig([...shared, ...(own ? await withExtended(access, owner, own) : [])], migrations);
}

export async function readSharedConfig(bot: Bot, access: Access, owner: string): Promise<Config> {
  return resolveConfig(await readSharedFiles(bot, access, owner), migrations);
}

export function forgetSharedConfig({ missingConfigs }: Bot, owner: string): void {
  for (const path of configPaths) missingConfigs.delete(missingKey(owner, path));
}

function missingKey(owner: string, path: string): string {
  return `${owner.toLowerCase()}:${path}`;
}

async function readSharedFiles({ missingConfigs }: Bot, access: Access, owner: string): Promise<ConfigFile[]> {
  for (const path of configPaths.filter((each) => !missingConfigs.has(missingKey(owner, each)))) {
    const source = await findSource(access, owner, sharedRepository, [path]);
    if (source) {
      return withExtended(access, owner, source).catch((error: unknown) => {
        throw error instanceof ConfigError ? new SharedConfigError(error.source, error.problems) : error;
      });
    }
    missingConfigs.set(missingKey(owner, path), true);
  }
  return [];
}

async function findSource(
  access: Access,
  owner: string,
  name: string,
  paths: readonly string[],
): Promise<Source | undefined> {
  for (const path of paths) {
    const text = await readFile(access, owner, name, path);
    if (text !== undefined) return { name: `${owner}/${name}/${path}`, text };
  }
  return undefined;
}

/** The file, after all those that it extends. */
async function withExtended(access: Access, owner: string, source: Source, depth = 0): Promise<ConfigFile[]> {
  const file = parseConfig(source.text, source.name, migrations);
  if (!file._extends) return [file];

  const line = source.text.split('\n').findIndex((text) => /^[^#]*_extends/.test(text)) + 1;
  const fault = (message: string): ConfigError => new ConfigError(source.name, [{ line, key: '_extends', message }]);
  const [where = '', path] = file._extends.split(':');
  const [name = '', extendedOwner = owner] = where.split('/').reverse();
  if (extendedOwner.toLowerCase() !== owner.toLowerCase()) throw fault(`must name a repository of ${owner}`);
  if (/(^|[/:])\.\.?([/:]|$)/.test(file._extends)) throw fault('must not hold `.` or `..` as a name');
  if (depth === maxExtends) throw fault(`leads through more than ${maxExtends} files, or in a circle`);

  const extended = await findSource(access, owner, name, path ? [path] : configPaths);
  if (!extended) throw fault('names a file that does not exist, or that sdkshift has no access to');
  return [...(await withExtended(access, owner, extended, depth + 1)), file];
}
