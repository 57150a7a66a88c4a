import { migrations } from '../../transforms/index.js';
import type { Migration } from '../../transforms/kit/migration.js';
import { migrateOptions } from '../config/config.js';
import { readLocalConfig } from '../config/local.js';
import { UsageError } from '../user-error.js';
import type { MigrateOptions } from './options.js';

/** The migrations that `only` names, else all that are not opt-in. Always in the order of the list. */
export function selectMigrations(
  only: readonly string[] | undefined,
  known: readonly Migration[] = migrations,
): Migration[] {
  const ids = known.map(({ id }) => id);
  const unknown = only?.find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw new UsageError(`There is no migration "${unknown}". Choose from: ${ids.join(', ')}.`);
  return known.filter(({ id, optIn }) => (only ? only.includes(id) : !optIn));
}

/** What a folder's own config asks for. `only` replaces its choice of migrations. */
export async function localOptions(dir: string, only?: readonly string[]): Promise<MigrateOptions> {
  const configured = migrateOptions(await readLocalConfig(dir, migrations));
  return { ...configured, only: only ?? configured.only };
}
