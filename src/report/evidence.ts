import { type Urgency, urgencyOf } from './follow-ups.js';
import type { FollowUp, Report, Verification } from './report.js';

/** What a row of the checks comes to. `partial` and `not-run` could have proved more; `not-applicable` could not. */
export const ROW_RESULTS = ['passed', 'failed', 'partial', 'not-run', 'not-applicable'] as const;
export type RowResult = (typeof ROW_RESULTS)[number];

/** All that a verdict needs of a report. Open pull requests store it, to be judged again without a migration run. */
export interface Evidence {
  /** How many follow-ups are open, by place, as each place has its box. */
  readonly open: Readonly<Record<Exclude<Urgency, 'info'>, number>>;
  /** By the check's name. */
  readonly checks: Readonly<Record<string, RowResult>>;
}

/** A job of the repository's own CI. Both fields are untrusted text. */
export interface CiJob {
  readonly name: string;
  readonly url?: string;
}

/** What the repository's own CI says of a commit. Jobs that are pending, or red on the base too, are in no list. */
export interface CiEvidence {
  /** Red, and green on the base. */
  readonly broken: readonly CiJob[];
  /** Red, with no clear result on the base to compare with. */
  readonly uncompared: readonly CiJob[];
  /** The green jobs that test the code, once they are enough to stand in for a check. */
  readonly proofs: readonly CiJob[];
  /** There are such jobs, and every other has ended and none is red. */
  readonly isGreen?: boolean;
}

export const NO_CI: CiEvidence = { broken: [], uncompared: [], proofs: [] };

/** What would come of merging a pull request into its base as that is now. The paths are untrusted text. */
export interface BaseEvidence {
  readonly conflicts?: readonly string[];
  /** Files of the base that the migration would change, or report on, and that the pull request has not seen. */
  readonly unmigrated?: readonly string[];
  /** The base has moved, and what that means could not be worked out. */
  readonly isUnknown?: boolean;
}

/** Fingerprints of follow-ups that are dealt with. */
export interface Progress {
  /** The code no longer shows them. */
  readonly fixed?: ReadonlySet<string>;
  /** A person has ticked them. */
  readonly ticked?: ReadonlySet<string>;
}

export function openFollowUps({ followUps }: Report, { fixed, ticked }: Progress): FollowUp[] {
  // A blocker is known to break, so only the code can close it. The rest ask for a person's word.
  return followUps.filter(
    ({ fingerprint, severity }) => !fixed?.has(fingerprint) && (severity === 'blocker' || !ticked?.has(fingerprint)),
  );
}

export function evidenceOf(report: Report, progress: Progress = {}): Evidence {
  const open = openFollowUps(report, progress);
  const urgencies = open.map(urgencyOf);
  const count = (urgency: Urgency): number => urgencies.filter((each) => each === urgency).length;
  return {
    open: { blocker: count('blocker'), security: count('security'), check: count('check') },
    checks: Object.fromEntries(report.verification.map((row) => [row.check, resultOf(row)])),
  };
}

function resultOf({ status, partial, notApplicable }: Verification): RowResult {
  if (status === 'failed' || (status === 'passed' && !partial)) return status;
  if (notApplicable) return 'not-applicable';
  return status === 'passed' ? 'partial' : 'not-run';
}
