import type { State } from '../outcome.js';
import type { Marker } from './marker.js';

/** What came of running a migration. */
export interface RunSummary {
  /** `blocked`: no file could be changed, and follow-ups say why. */
  readonly kind: 'changes' | 'blocked' | 'nothing';
  readonly digest: string;
}

/** `opt-in` is a migration's own command. On a branch that holds nothing of a person's, `rebase` is `refresh`. */
export type Request = 'refresh' | 'rebase' | 'recreate' | 'ignore' | 'snooze' | 'opt-in';

/** All that bears on one migration in one repository. */
export interface Situation {
  /** Whether the default branch depends on what this migration moves away from. */
  readonly outdated: boolean;
  /** False when a manifest could not be read, so that "not outdated" proves nothing. */
  readonly complete: boolean;
  /** What the config says, if anything. */
  readonly configured?: boolean;
  readonly optIn: boolean;
  /** A digest of the base commit, our version and the config. */
  readonly inputs: string;
  /** From a person with write access. */
  readonly request?: Request;
  /** With `snooze`, the day on which it ends. */
  readonly until?: string;
  /** The open pull request from our branch, else the newest. */
  readonly pull?: Item & { readonly headSha: string; readonly retargeted: boolean };
  readonly branch?: {
    readonly head: string;
    /** Absent once the branch holds a person's work. It is the head, unless a bot has built on it. */
    readonly ourCommit?: { readonly sha: string };
    /** The default branch was rewritten, and no longer holds the commit that ours was made from. */
    readonly orphaned: boolean;
  };
  /** The issue that says why nothing can be rewritten, or why it cannot be pushed. */
  readonly issue?: Item;
  /** Absent until the migration has been run on these inputs. */
  readonly result?: RunSummary;
}

interface Item {
  readonly state: 'open' | 'closed' | 'merged';
  readonly marker?: Marker;
  readonly fromNewerRelease: boolean;
}

export type Decision =
  /** Write nothing. */
  | { readonly action: 'leave'; readonly state: State; readonly detail?: string }
  /** Run the migration, then ask again. */
  | { readonly action: 'run' }
  /** The open pull request stands. With `freeze` its branch is a person's. */
  | { readonly action: 'keep' | 'freeze' }
  | { readonly action: 'open' | 'refresh' | 'blocked' }
  | { readonly action: 'close'; readonly reason: 'obsolete' | 'ignored'; readonly until?: string };

const leave = (state: State, detail?: string): Decision => ({ action: 'leave', state, detail });

export function decide(situation: Situation): Decision {
  const { outdated, complete, configured, optIn, inputs, request, pull, branch, issue, result } = situation;
  const pullOpen = pull?.state === 'open';
  const anyOpen = pullOpen || issue?.state === 'open';
  const done = stateWhenDone(situation);
  const incomplete = leave('failed', 'A manifest cannot be read, so nothing was closed.');

  if (pull?.fromNewerRelease || issue?.fromNewerRelease) {
    return leave('skipped', 'A newer release of sdkshift looks after this.');
  }
  if (request === 'snooze' && !anyOpen && !isRefused(situation)) return leave(done, 'There is nothing to snooze.');
  if (request === 'ignore' || request === 'snooze')
    return { action: 'close', reason: 'ignored', until: situation.until };
  if (configured === false) return leave('skipped', 'It is switched off in the config.');
  if (pullOpen && request !== 'recreate' && (!branch?.ourCommit || pull.retargeted)) return { action: 'freeze' };

  if (!outdated || result?.kind === 'nothing') {
    if (!anyOpen) return leave(done, result ? 'There is nothing to change.' : undefined);
    return complete ? { action: 'close', reason: 'obsolete' } : incomplete;
  }

  if (!request) {
    if (!anyOpen && isRefused(situation)) return leave('refused');
    if (!anyOpen && optIn && !configured) return leave(done === 'merged' ? done : 'available');
    if (pullOpen && isUpToDate(situation)) return { action: 'keep' };
    if (!pullOpen && issue && !issue.marker?.closed) {
      // Closing the issue may mean "fixed", so unlike closing a pull request it only stops further issues.
      const known = issue.marker?.inputs === inputs;
      if (issue.state === 'closed' && (known || result?.kind === 'blocked')) return leave('refused');
      if (known) return leave('blocked');
    }
  }

  // A merged head lives on in its pull request, so nothing is lost by reusing the branch.
  const free = !branch || branch.ourCommit || (pull?.state === 'merged' && pull.headSha === branch.head);
  if (!free && request !== 'recreate') {
    return leave('skipped', 'Its branch holds commits that are not ours. Delete or rename the branch to go on.');
  }
  if (!result) return { action: 'run' };
  if (result.kind === 'blocked') return pullOpen && !complete ? incomplete : { action: 'blocked' };
  return { action: pullOpen ? 'refresh' : 'open' };
}

export function stateWhenDone({ pull }: Pick<Situation, 'pull'>): State {
  return pull?.state === 'merged' ? 'merged' : 'current';
}

function isRefused({ pull, issue }: Situation): boolean {
  return (pull?.state === 'closed' && pull.marker?.closed !== 'obsolete') || issue?.marker?.closed === 'ignored';
}

/** The digest covers the old text of each changed file, so a base that would conflict also changes it. */
function isUpToDate({ pull, branch, inputs, result }: Situation): boolean {
  const marker = pull?.marker;
  if (!marker?.evidence || marker.closed || marker.head !== branch?.ourCommit?.sha || branch?.orphaned) return false;
  // The body describes commits that have been taken off the branch again.
  if (marker.rechecked && marker.head === branch?.head) return false;
  return marker.inputs === inputs || (result !== undefined && marker.result === result.digest);
}
