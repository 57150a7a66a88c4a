import { migrations } from '../../../transforms/index.js';
import {
  type Config,
  configAmong,
  configPaths,
  organisationKeys,
  refuseLongConfig,
  resolveConfig,
} from '../../config/config.js';
import { ConfigError } from '../../config/error.js';
import { parseConfig } from '../../config/parse.js';
import type { ConfigFile } from '../../config/schema.js';
import type { Access } from '../../github/access.js';
import { AccessLost } from '../../github/errors.js';
import { type Listing, readBlob } from '../../github/files.js';
import { type FoundFile, findFiles, UnreadableFile } from '../../github/find-files.js';
import type { Repository } from '../../github/repositories.js';
import type { Bot, Visit } from '../visit.js';

/** The repository that holds an organisation's defaults. */
export const sharedRepository = '.github';

const maxExtends = 5;

type Reader = Pick<Visit, 'bot' | 'log'>;
type Place = Pick<Repository, 'rest' | 'params'>;

interface Source {
  readonly name: string;
  readonly text: string;
}

/** The organisation's config is invalid. That is reported once, where it lives, and not in each repository. */
export class SharedConfigError extends ConfigError {}

/** The config's folder may be a link too. */
export function bearsOnConfig(path: string): boolean {
  return configPaths.some((each) => `${each}/`.startsWith(`${path.toLowerCase()}/`));
}

export async function readConfig(visit: Reader & Pick<Visit, 'repository'>, listing: Listing): Promise<Config> {
  const { access, owner, name } = visit.repository;
  const own = await ownSource(visit.repository, listing);
  if (name === sharedRepository && own) forgetSharedConfig(visit.bot, owner);
  const shared = name === sharedRepository ? [] : await readSharedFiles(visit, access, owner);
  const config = resolveConfig([...shared, ...(own ? await withExtended(access, owner, own) : [])], migrations);
  if (name === sharedRepository) return config;

  const central = resolveConfig(shared, migrations);
  const overridden = organisationKeys.filter((key) => String(config[key]) !== String(central[key]));
  if (overridden.length > 0) {
    const reason = `${overridden.join(' and ')} can be set only in ${owner}/${sharedRepository}`;
    visit.log.warn({ repository: visit.repository.fullName, reason }, 'Part of the config is not used');
  }
  return { ...config, ...Object.fromEntries(organisationKeys.map((key) => [key, central[key]])) };
}

export async function readSharedConfig(reader: Reader, access: Access, owner: string): Promise<Config> {
  return resolveConfig(await readSharedFiles(reader, access, owner), migrations);
}

/** The same, or the defaults while it is invalid. Each repository's own visit then reports the fault. */
export function readPolicy(reader: Reader, access: Access, owner: string): Promise<Config> {
  return readSharedConfig(reader, access, owner).catch((error: unknown) => {
    if (error instanceof ConfigError) return resolveConfig([], migrations);
    throw error;
  });
}

export function forgetSharedConfig({ missingConfigs }: Bot, owner: string): void {
  missingConfigs.delete(owner.toLowerCase());
}

async function ownSource(repository: Repository, { files, others, truncated }: Listing): Promise<Source | undefined> {
  const isOdd = others.some(({ path, isFolder }) =>
    isFolder ? configPaths.includes(path.toLowerCase()) : bearsOnConfig(path),
  );
  const path = configAmong(files.map((file) => file.path));
  const listed = files.find((file) => file.path === path);
  if (!isOdd && !truncated) return listed && readSource(repository, listed, '');
  const source = await findSource(repository, configPaths, '');
  if (source === 'unseen') throw new AccessLost('Its files can no longer be read.');
  return source;
}

async function readSharedFiles({ bot, log }: Reader, access: Access, owner: string): Promise<ConfigFile[]> {
  if (bot.missingConfigs.has(owner.toLowerCase())) return [];
  try {
    const source = await findElsewhere(access, owner, sharedRepository, configPaths);
    if (typeof source === 'object') return await withExtended(access, owner, source);
    if (source === 'unseen' && (await access.isPartial?.())) {
      const reason = 'If it is private and holds a config, add it to the installation.';
      log.warn({ reason }, `${owner}/${sharedRepository} does not exist or is hidden from the app`);
    }
    bot.missingConfigs.set(owner.toLowerCase(), true);
    return [];
  } catch (error) {
    throw error instanceof ConfigError ? new SharedConfigError(error.source, error.problems) : error;
  }
}

function findElsewhere(
  { octokit }: Access,
  owner: string,
  repo: string,
  paths: readonly string[],
): ReturnType<typeof findSource> {
  return findSource({ rest: octokit.rest, params: { owner, repo } }, paths, `${owner}/${repo}/`);
}

/** `prefix` goes before the path in errors. */
async function findSource(
  place: Place,
  paths: readonly string[],
  prefix: string,
): Promise<Source | 'unseen' | undefined> {
  const found = await findFiles(place, paths).catch((error: unknown) => {
    throw error instanceof UnreadableFile ? faultOfFile(prefix + error.path, error.message) : error;
  });
  if (found === 'unseen') return found;
  const [file] = found;
  configAmong(
    found.map(({ path }) => path),
    prefix,
  );
  return file && readSource(place, file, prefix);
}

async function readSource(place: Place, { path, sha, size }: FoundFile, prefix: string): Promise<Source> {
  refuseLongConfig(prefix + path, size);
  return { name: prefix + path, text: await readBlob(place, sha) };
}

function faultOfFile(name: string, predicate: string): ConfigError {
  return new ConfigError(name, [{ line: 1, message: `the file ${predicate}` }]);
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

  const extended = await findElsewhere(access, owner, name, path ? [path] : configPaths);
  if (typeof extended !== 'object') throw fault('names a file that does not exist, or that sdkshift has no access to');
  return [...(await withExtended(access, owner, extended, depth + 1)), file];
}
