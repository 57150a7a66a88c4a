import { migrations } from '../../../transforms/index.js';
import type { MigrateOptions } from '../../migrate/options.js';
import type { ConfigFile } from './schema.js';

export const configPaths = ['.github/sdkshift.yml', '.github/sdkshift.yaml'];

/** Every setting, with the defaults filled in. */
export type Config = Required<Omit<ConfigFile, '_extends' | 'dashboard'>> & Pick<ConfigFile, 'dashboard'>;

export const defaultConfig: Config = {
  enabled: true,
  forks: false,
  migrations: {},
  ignorePaths: [],
  ignoreRules: [],
  labels: [],
  reviewers: [],
  draft: 'auto',
  commitStyle: 'auto',
  reviewComments: true,
  lockfile: true,
  verify: true,
  a2aLegacyCompat: true,
};

/** Later files win, key by key. `migrations` is merged id by id, so that a repository can switch a single one. */
export function resolveConfig(...files: readonly ConfigFile[]): Config {
  let config = defaultConfig;
  for (const { _extends, ...file } of files) {
    config = { ...config, ...file, migrations: { ...config.migrations, ...file.migrations } };
  }
  return config;
}

function enabledMigrations(config: Config): string[] {
  return migrations.filter(({ id, optIn }) => config.migrations[id] ?? !optIn).map(({ id }) => id);
}

export function migrateOptions(config: Config): MigrateOptions {
  return {
    only: Object.keys(config.migrations).length > 0 ? enabledMigrations(config) : undefined,
    lockfile: config.lockfile,
    verify: config.verify === true ? {} : config.verify,
    ignorePaths: config.ignorePaths,
    ignoreRules: config.ignoreRules,
    settings: { a2aLegacyCompat: config.a2aLegacyCompat },
  };
}
