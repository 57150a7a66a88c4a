import type { Finding } from '../../transforms/kit/migration.js';
import { firstFew } from '../report/plain-text.js';
import type { Verification } from '../report/report.js';
import type { CheckContext } from './check.js';

/** What a check found in one project, lockfile or server. Its `detail` is a clause: no capital, no full stop. */
export interface Outcome extends Omit<Verification, 'check'> {
  readonly findings?: readonly Finding[];
}

const SHOWN = 4;

/** It could have proved something and did not: it is turned off, lacks a sandbox or an install, or ran out of time. */
export function skipped(detail: string): Outcome {
  return { status: 'skipped', detail };
}

/** There was nothing to prove: no server, no scripts, no lockfile, another ecosystem. It holds nothing back. */
export function notApplicable(detail: string): Outcome {
  return { status: 'skipped', detail, notApplicable: true };
}

/** A failure anywhere fails the whole, and a pass beside a skip that could have proved something is only partial. */
export function combine(outcomes: readonly Outcome[], whenNone: string): Outcome {
  const order = ['failed', 'passed', 'skipped'] as const;
  const status = order.find((candidate) => outcomes.some((outcome) => outcome.status === candidate)) ?? 'skipped';
  const details = (['failed', 'skipped', 'passed'] as const).flatMap((kind) =>
    outcomes
      .filter((outcome) => outcome.status === kind)
      .map(({ detail }) => (kind === 'skipped' && status !== kind ? `skipped: ${detail}` : detail)),
  );
  const fellShort = outcomes.some((each) => (each.partial || each.status === 'skipped') && !each.notApplicable);
  const partial = status === 'passed' && (fellShort || outcomes.some((outcome) => outcome.partial));
  return {
    status,
    detail: firstFew([...new Set(details)], SHOWN, '; ', '; and ') || whenNone,
    ...(partial && { partial }),
    ...((partial || status === 'skipped') && !fellShort && { notApplicable: true }),
    findings: outcomes.flatMap(({ findings = [] }) => findings),
  };
}

/** The id of the migration that a finding is put down to: the one whose SDK the first such text names. */
export function migrationNamedIn(migrations: CheckContext['migrations'], ...texts: (string | undefined)[]): string {
  const named = texts.flatMap((text) => migrations.filter(({ migration }) => text?.includes(migration.detects.name)));
  return (named[0] ?? migrations[0])?.migration.id ?? 'sdkshift';
}
