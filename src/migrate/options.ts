import type { Provided, Settings } from '../../transforms/kit/migration.js';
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
  /** A migration also runs where nothing is outdated, as long as some package has its new SDK. */
  readonly finishing?: boolean;
  readonly libraries?: readonly LibraryUse[];
}

/** A manifest's dependency on a package of the same organisation, at a version that brings an old SDK. */
export interface LibraryUse {
  readonly migration: string;
  readonly manifest: string;
  readonly name: string;
  /** The release to move to, once one is published. */
  readonly release?: {
    readonly version: string;
    readonly peers: Record<string, string>;
    readonly requires: string[];
    /** The way there also crosses a major version that has nothing to do with the SDK. */
    readonly skipsMajor: boolean;
    readonly provides?: Provided;
  };
}

/** A migration that is worked out and not yet written. */
export interface PreparedMigration {
  readonly report: Report;
  readonly changes: readonly FileChange[];
}

/** Told what is going on, in a few words, as each stage begins. */
export type OnProgress = (text: string) => void;
