import manifest from '#package.json' with { type: 'json' };
import type { Migration } from '../../../transforms/kit/migration.js';
import type { Pull } from '../../github/pulls.js';
import type { MigrateOptions } from '../../migrate/options.js';
import type { Visit } from '../bot.js';
import { type Config, migrateOptions } from '../config/config.js';
import { digest } from '../digest.js';

/** One migration in one visit. */
export interface Task extends Visit {
  readonly migration: Migration;
  readonly config: Config;
  /** The head of the default branch. */
  readonly base: string;
  readonly outdated: boolean;
  readonly complete: boolean;
  /** Everyone's, as they were when the visit began. */
  readonly openPulls: readonly Pull[];
}

export function branchOf({ id }: Pick<Migration, 'id'>): string {
  return `sdkshift/${id}`;
}

export function optionsOf({ config, migration }: Pick<Task, 'config' | 'migration'>): MigrateOptions {
  return { ...migrateOptions(config), only: [migration.id] };
}

export function inputsOf(task: Task): string {
  return digest([task.base, manifest.version, optionsOf(task)]);
}
