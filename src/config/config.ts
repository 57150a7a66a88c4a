import type { Migration, Settings } from '../../transforms/kit/migration.js';
import { ConfigError } from './error.js';
import type { ConfigFile } from './schema.js';

export const configPaths = ['.github/sdkshift.yml', '.github/sdkshift.yaml'];

const LONGEST_BYTES = 100_000;

/** The one of these paths that is the config, in whatever letter case. `prefix` goes before a path in the error. */
export function configAmong(paths: readonly string[], prefix = ''): string | undefined {
  const [path, other] = paths.filter((each) => configPaths.includes(each.toLowerCase()));
  if (path && other)
    throw new ConfigError(prefix + other, [{ line: 1, message: `${path} is a config too; keep one of them` }]);
  return path;
}

export function refuseLongConfig(source: string, bytes: number): void {
  if (bytes <= LONGEST_BYTES) return;
  throw new ConfigError(source, [{ line: 1, message: `the file is longer than ${LONGEST_BYTES} bytes` }]);
}

/** These govern all repositories together, so no single one may set them. */
export const organisationKeys = ['dashboard', 'repositories', 'openLimit', 'schedule'] as const;

type WithoutDefault = (typeof organisationKeys)[number] | 'deadline' | 'note';
type General = Required<Omit<ConfigFile, '_extends' | WithoutDefault>> & Pick<ConfigFile, WithoutDefault>;

/** Every setting, with the defaults filled in. */
export interface Config extends Omit<General, 'verify'> {
  readonly verify: Exclude<General['verify'], true>;
  /** The ids of the migrations that are on. Absent while `migrations` switches none. */
  readonly only?: readonly string[];
  /** Those that the migrations declare. */
  readonly settings: Settings;
}

const defaults: General = {
  enabled: true,
  forks: false,
  migrations: {},
  ignorePaths: [],
  ignoreRules: [],
  labels: [],
  reviewers: [],
  assignees: [],
  automerge: false,
  draft: 'auto',
  commitStyle: 'auto',
  branchPrefix: 'sdkshift/',
  signOff: false,
  dropCommitsBy: ['autofix-ci[bot]', 'changeset-bot[bot]', 'github-actions[bot]', 'pre-commit-ci[bot]'],
  reviewComments: true,
  lockfile: true,
  verify: true,
};

/** Later files win, key by key. `migrations` is merged id by id, so that a repository can switch a single one. */
export function resolveConfig(files: readonly ConfigFile[], migrations: readonly Migration[]): Config {
  let merged = defaults;
  for (const { _extends, ...file } of files) {
    merged = { ...merged, ...file, migrations: { ...merged.migrations, ...file.migrations } };
  }
  const enabled = migrations.filter(({ id, optIn }) => merged.migrations[id] ?? !optIn);
  return {
    ...merged,
    verify: merged.verify === true ? {} : merged.verify,
    only: Object.keys(merged.migrations).length > 0 ? enabled.map(({ id }) => id) : undefined,
    settings: migrationSettings(merged, migrations),
  };
}

function migrationSettings(given: Readonly<Record<string, unknown>>, migrations: readonly Migration[]): Settings {
  const declared = migrations.flatMap(({ settings = {} }) => Object.entries(settings));
  return Object.fromEntries(
    declared.map(([name, setting]) => {
      const value = given[name];
      return [name, typeof value === 'boolean' || typeof value === 'string' ? value : setting.default];
    }),
  );
}

type MigrateKey = 'only' | 'lockfile' | 'verify' | 'ignorePaths' | 'ignoreRules' | 'settings';

/** The part that decides what a migration writes. Markers hold a digest of it, so the order of its keys matters. */
export function migrateOptions(config: Config): Pick<Config, MigrateKey> {
  const { only, lockfile, verify, ignorePaths, ignoreRules, settings } = config;
  return { only, lockfile, verify, ignorePaths, ignoreRules, settings };
}
