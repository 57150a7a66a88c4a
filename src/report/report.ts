import type { Finding } from '../../transforms/kit/migration.js';

/** Everything a run found and did. `migrate --json` prints it; all other output is a view of it. */
export interface Report {
  readonly migrations: readonly MigrationReport[];
  readonly followUps: readonly FollowUp[];
  readonly verification: readonly Verification[];
}

export interface MigrationReport {
  readonly id: string;
  readonly title: string;
  readonly changedFiles: readonly string[];
  readonly dependencies: readonly VersionChange[];
  readonly rewrites: readonly { readonly rule: string; readonly title: string; readonly count: number }[];
  readonly notes: readonly string[];
}

/** `from` is absent for an added dependency and `to` for a removed one. */
export interface VersionChange {
  readonly manifest: string;
  readonly name: string;
  readonly from?: string;
  readonly to?: string;
}

export interface FollowUp extends Finding {
  /** Survives moved lines. Ticks, "fixed" and "said once" rest on it. */
  readonly fingerprint: string;
  readonly security: boolean;
}

export interface Verification {
  readonly check: 'lockfile' | 'types' | 'wire';
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly detail: string;
  /** Set on a pass that proves too little for "Ready to merge", such as resolving imports alone. */
  readonly partial?: boolean;
}
