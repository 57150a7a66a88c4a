import type { Settings } from '../../transforms/kit/migration.js';
import type { Report } from '../report/report.js';

/** Plain data, so that it can be sent to a worker. */
export interface MigrateOptions {
  /** Migration ids. Without it, every migration that is not opt-in runs. */
  readonly only?: readonly string[];
  readonly lockfile: boolean;
  readonly verify: false | { readonly command?: string; readonly env?: Readonly<Record<string, string>> };
  /** Globs of files that are never edited or reported. */
  readonly ignorePaths: readonly string[];
  /** Rule ids whose follow-ups are left out. */
  readonly ignoreRules: readonly string[];
  readonly settings: Settings;
}

export interface FileChange {
  readonly path: string;
  /** Absent for a new file. */
  readonly before?: string;
  readonly after: string;
}

/** A migration that is worked out and not yet written. */
export interface Plan {
  readonly report: Report;
  readonly changes: readonly FileChange[];
}

/** Told what is going on, in a few words, as each stage begins. */
export type OnProgress = (text: string) => void;
