import type { Finding, MigrationOutput, Plan, RuleInfo } from '../../transforms/kit/migration.js';

/** Everything a run found and did. `migrate --json` prints it; all other output is a view of it. */
export interface Report {
  readonly migrations: readonly MigrationReport[];
  readonly followUps: readonly FollowUp[];
  readonly verification: readonly Verification[];
  /** Those of the follow-ups that ask something of a person. */
  readonly rules?: readonly RuleInfo[];
}

export interface MigrationReport {
  readonly id: string;
  readonly title: string;
  /** Absent where there was only one way. */
  readonly plan?: KeptPlan;
  readonly changedFiles: readonly string[];
  readonly dependencies: readonly VersionChange[];
  readonly rewrites: readonly { readonly rule: string; readonly title: string; readonly count: number }[];
  /** How many casts it adds to the repository's own files, whichever rule or repair wrote them. */
  readonly casts?: number;
  readonly notes: readonly string[];
  /** The organisation's libraries that it raises, each as `name@version`. */
  readonly libraries?: readonly string[];
  /** By published package, the SDK's objects that it hands out. The migrations of its users go by this. */
  readonly provides?: MigrationOutput['provides'];
  /** What can be done once this is merged. */
  readonly afterwards?: string;
}

export interface KeptPlan extends Plan {
  /** Whether the settings allowed no other. */
  readonly only: boolean;
  /** Those that were tried and did no better. */
  readonly passedOver: readonly PassedOverPlan[];
}

/** What a plan would have left to a person. */
export interface PassedOverPlan {
  readonly id: string;
  readonly blockers: number;
  readonly toCheck: number;
  /** Those of its blockers, or else of its follow-ups to check. */
  readonly rules: readonly string[];
  readonly failedChecks: readonly string[];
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
  /** Its line and those around it. Absent for what is only good to know. */
  readonly code?: { readonly firstLine: number; readonly lines: readonly string[] };
}

export interface Verification {
  /** The check's `name`. */
  readonly check: string;
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly detail: string;
  /** Set on a pass that proves too little for "Ready to merge", such as resolving imports alone. */
  readonly partial?: boolean;
  /**
   * Set on a skip or a partial pass where there was nothing more to prove: no server, no scripts, no types. Without it,
   * either means that the check could have proved more, which keeps the verdict from "Ready to merge".
   */
  readonly notApplicable?: boolean;
}

/** What the views call a check. They are given the list of checks, and know none themselves. */
export interface CheckWording {
  /** In the JSON report and the terminal. */
  readonly name: string;
  /** In a pull request's table. */
  readonly heading: string;
  /** Completes "the … check passed". */
  readonly noun: string;
  /** For a check whose full pass is enough for "Ready to merge". Completes "neither … nor … ran". */
  readonly asProof?: string;
  /** Whether the repository's own CI, when its tests are green, proves what this check would have. */
  readonly ciStandsIn?: boolean;
}

/** The texts of a binary lockfile hold one character for each byte. */
export interface FileChange {
  readonly path: string;
  /** Absent for a new file. */
  readonly before?: string;
  readonly after: string;
}
