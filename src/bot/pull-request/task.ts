import manifest from '#package.json' with { type: 'json' };
import type { Migration } from '../../../transforms/kit/migration.js';
import { type Config, migrateOptions } from '../../config/config.js';
import type { Pull } from '../../github/pulls.js';
import type { LibraryUse, MigrateOptions } from '../../migrate/options.js';
import type { State } from '../outcome.js';
import type { OwnItem } from '../own-items.js';
import type { Visit } from '../visit.js';
import type { DetectedSdks } from './detect.js';
import { digest } from './marker.js';

/** A visit, with what it has read of the repository before it turns to the migrations. */
export interface RepositoryContext extends Visit {
  readonly config: Config;
  readonly detected: DetectedSdks;
  /** Our pull requests and issues, as they were when the visit began. */
  readonly own: readonly OwnItem[];
  /** Everyone's, as they were when the visit began. */
  readonly openPulls: readonly Pull[];
  /** The organisation's own packages through which an old SDK arrives here. */
  readonly libraries?: readonly LibraryUse[];
  /** Asked once before a migration gets a new pull request or issue that nobody asked for. */
  readonly whyNotYet?: (
    migration: Pick<Migration, 'id'>,
  ) => { readonly state: State; readonly detail?: string } | undefined;
}

/** One migration in one visit. */
export interface Task extends RepositoryContext {
  readonly migration: Migration;
  /** The head of the default branch. */
  readonly base: string;
}

export function isOutdated({ detected, migration }: Pick<Task, 'detected' | 'migration'>): boolean {
  return detected.outdated.some((entry) => entry.migration === migration.id);
}

export function optionsOf(task: Pick<Task, 'config' | 'migration' | 'libraries'>): MigrateOptions {
  const { config, migration } = task;
  const libraries = task.libraries?.filter((use) => use.migration === migration.id) ?? [];
  return { ...migrateOptions(config), only: [migration.id], ...(libraries.length > 0 && { libraries }) };
}

export function inputsDigest(task: Task): string {
  return digest([task.base, manifest.version, optionsOf(task)]);
}
