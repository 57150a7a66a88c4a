import type { Finding } from '../../transforms/kit/migration.js';
import type { Verification } from '../report/report.js';

/** What a check found in one project, lockfile or server. */
export interface Outcome {
  readonly status: Verification['status'];
  /** A clause: no capital, no full stop. */
  readonly detail: string;
  readonly partial?: boolean;
  readonly findings?: readonly Finding[];
}

const SHOWN = 4;

export function skipped(detail: string): Outcome {
  return { status: 'skipped', detail };
}

/** One row for the verdict. A failure anywhere fails it, and a pass beside a skip is only partial. */
export function summarise(check: Verification['check'], outcomes: readonly Outcome[], whenNone: string): Verification {
  const order = ['failed', 'passed', 'skipped'] as const;
  const status = order.find((candidate) => outcomes.some((outcome) => outcome.status === candidate)) ?? 'skipped';
  const details = new Set(
    (['failed', 'skipped', 'passed'] as const).flatMap((kind) =>
      outcomes
        .filter((outcome) => outcome.status === kind)
        .map(({ detail }) => (kind === 'skipped' && status !== kind ? `skipped: ${detail}` : detail)),
    ),
  );
  const shown = [...details].slice(0, SHOWN);
  if (details.size > SHOWN) shown.push(`and ${details.size - SHOWN} more`);
  const partial = status === 'passed' && outcomes.some((outcome) => outcome.partial || outcome.status === 'skipped');
  return { check, status, detail: shown.join('; ') || whenNone, ...(partial && { partial }) };
}

/** The line of the first of `needles` that the text holds; 1 when it holds none. */
export function lineOf(text: string | undefined, ...needles: readonly string[]): number {
  const offset = needles.map((needle) => text?.indexOf(needle) ?? -1).find((index) => index !== -1);
  return text?.slice(0, offset ?? 0).split('\n').length ?? 1;
}

/** A check that has seen the migrated side. */
export interface Pending<Result> {
  /** Whether `conclude` expects the workbench to hold the old side. */
  readonly needsBefore: boolean;
  conclude(): Promise<Result>;
}
