import type { Settings } from '../../transforms/kit/migration.js';
import type { FileChange, Report } from '../report/report.js';
import type { CheckOptions } from '../verify/check.js';

/** Plain data, so that it can be sent to a worker. */
export interface MigrateOptions extends CheckOptions {
  /** Migration ids. Without it, every migration that is not opt-in runs. */
  readonly only?: readonly string[];
  /** Globs of files that are never edited or reported. */
  readonly ignorePaths: readonly string[];
  /** Rule ids whose follow-ups are left out. */
  readonly ignoreRules: readonly string[];
  readonly settings: Settings;
}

/** A migration that is worked out and not yet written. */
export interface PreparedMigration {
  readonly report: Report;
  readonly changes: readonly FileChange[];
}

/** Told what is going on, in a few words, as each stage begins. */
export type OnProgress = (text: string) => void;
