import { hasStatus } from '../../github/errors.js';
import { getPull } from '../../github/pulls.js';
import { editIssue, editPull } from '../body/edit.js';
import { listOwnItems, type OwnItem } from '../own-items.js';
import { type Marker, readMarker, withMarker } from '../pull-request/marker.js';
import type { RepositoryContext } from '../pull-request/task.js';
import { today } from './days.js';

/** The day on which a closed pull request or issue comes back. One that a person has reopened since is theirs. */
export function snoozeOf({ state, marker }: OwnItem): string | undefined {
  return state === 'closed' && marker.closed === 'ignored' ? marker.snoozed : undefined;
}

/** Ends the snoozes whose day has come, and gives our items as they then are. */
export async function endSnoozes(context: Omit<RepositoryContext, 'openPulls'>): Promise<readonly OwnItem[]> {
  const { repository, own, detected } = context;
  const due = own.filter((item) => (snoozeOf(item) ?? '~') <= today());
  if (context.mode !== 'write' || due.length === 0) return own;

  for (const item of due) {
    const { kind, migration = '' } = item.marker;
    const others = own.filter((other) => other.marker.migration === migration && other !== item);
    const isSuperseded = others.some((other) => other.state === 'open' || other.number > item.number);
    const isNeeded = !isSuperseded && detected.outdated.some((each) => each.migration === migration);
    if (kind === 'pull' && isNeeded) {
      if (context.whyNotYet?.({ id: migration }) || (await reopen(context, item))) continue;
    }
    // As after our own close, a new pull request or the issue then comes if there is a need.
    await editIssue(context, item, ({ own }) => ({ body: awake(own, item.marker, 'obsolete') }));
  }
  return listOwnItems(repository);
}

function awake(body: string, fallback: Marker, closed: Marker['closed']): string {
  return withMarker(body, { ...(readMarker(body) ?? fallback), closed, snoozed: undefined });
}

/** The same pull request, with its commits, ticks and talk. GitHub refuses once its branch is gone or rewritten. */
async function reopen(context: Omit<RepositoryContext, 'openPulls'>, item: OwnItem): Promise<boolean> {
  try {
    const pull = await getPull(context.repository, item.number);
    await editPull(context, pull, ({ own }) => ({ body: awake(own, item.marker, undefined), state: 'open' }));
    return true;
  } catch (error) {
    if (hasStatus(error, 422)) return false;
    throw error;
  }
}
