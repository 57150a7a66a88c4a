import { counted } from './plain-text.js';
import type { FollowUp, Report, Verification } from './report.js';

export interface Verdict {
  /**
   * `ready`: proven, with nothing open that matters. `review`: nothing is known to be wrong, but something is unproven
   * or bears on security. `needs-work`: must not be merged yet. `blocked`: no file could be changed.
   */
  readonly state: 'ready' | 'review' | 'needs-work' | 'blocked';
  /** Two or three words: "Ready to merge". */
  readonly headline: string;
  /** The reason, as one plain sentence. */
  readonly summary: string;
}

/** `done` holds the fingerprints of follow-ups that are no longer open. */
export function verdictOf(report: Report, done: ReadonlySet<string> = new Set()): Verdict {
  const open = report.followUps.filter(({ fingerprint }) => !done.has(fingerprint));
  const blockers = open.filter(({ severity }) => severity === 'blocker').length;
  const failed = report.verification.filter(({ status }) => status === 'failed').map(({ check }) => check);

  if (report.migrations.every(({ changedFiles }) => changedFiles.length === 0)) {
    const summary = open.length > 0 ? `${counted(open.length, 'follow-up')} to do by hand.` : 'There is nothing to do.';
    return { state: 'blocked', headline: 'Nothing was changed', summary };
  }
  if (blockers > 0 || failed.length > 0) {
    const reasons = [
      ...(blockers > 0 ? [`${counted(blockers, 'blocker')} to resolve first`] : []),
      ...(failed.length > 0 ? [`the ${checkNames(failed)} failed`] : []),
    ];
    return { state: 'needs-work', headline: 'Do not merge yet', summary: sentence(reasons) };
  }

  const security = open.filter((followUp) => followUp.security).length;
  const proofs = report.verification.filter(isProof).map(({ check }) => check);
  if (security > 0 || proofs.length === 0) {
    const reasons = [
      ...(security > 0 ? [`${counted(security, 'security follow-up')} to look at`] : ['no blocker was found']),
      ...(proofs.length === 0 ? ['neither a full type check nor the wire check ran, so run your tests'] : []),
    ];
    return { state: 'review', headline: 'Review before merging', summary: sentence(reasons) };
  }
  return {
    state: 'ready',
    headline: 'Ready to merge',
    summary: sentence([`the ${checkNames(proofs)} passed`, ...worthALook(open)]),
  };
}

function isProof({ check, status, partial }: Verification): boolean {
  return check !== 'lockfile' && status === 'passed' && !partial;
}

function worthALook(open: readonly FollowUp[]): string[] {
  const checks = open.filter(({ severity }) => severity === 'check').length;
  return checks > 0 ? [`${counted(checks, 'follow-up is', 'follow-ups are')} worth a look`] : [];
}

function checkNames(checks: readonly Verification['check'][]): string {
  const names = [...new Set(checks)].map((check) => (check === 'types' ? 'type' : check));
  return `${new Intl.ListFormat('en-GB').format(names)} ${names.length === 1 ? 'check' : 'checks'}`;
}

function sentence(clauses: readonly string[]): string {
  const joined = clauses.join('; ');
  return `${joined.charAt(0).toUpperCase()}${joined.slice(1)}.`;
}
