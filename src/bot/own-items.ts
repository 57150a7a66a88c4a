import { type Issue, listOwnIssues } from '../github/issues.js';
import type { Repository } from '../github/repositories.js';
import { editIssue } from './body/edit.js';
import { isFromNewerRelease, type Marker, markerText, readMarker } from './pull-request/marker.js';
import type { Visit } from './visit.js';

export interface OwnItem extends Issue {
  readonly marker: Marker;
}

/** Our pull requests and issues, newest first. Of two open issues that say the same, only the first counts. */
export async function listOwnItems(repository: Repository): Promise<OwnItem[]> {
  const all = await listWithTwins(repository);
  return all.filter((item) => !originalOf(item, all));
}

/** The same, after mending what a race has left: a second issue, or a person's edit that ours replaced. */
export async function mendOwnItems(visit: Pick<Visit, 'bot' | 'repository' | 'mode'>): Promise<OwnItem[]> {
  if (visit.mode !== 'write') return listOwnItems(visit.repository);
  const all = await listWithTwins(visit.repository);
  const mended: Issue[] = [];
  for (const item of all) {
    const original = originalOf(item, all);
    if (isFromNewerRelease(item.body)) mended.push(item);
    else if (original) await closeTwin(visit, item, original);
    else mended.push(await editIssue(visit, item));
  }
  return withMarkers(mended);
}

async function listWithTwins(repository: Repository): Promise<OwnItem[]> {
  return withMarkers(await listOwnIssues(repository));
}

function withMarkers(issues: readonly Issue[]): OwnItem[] {
  return issues.flatMap((issue) => {
    const marker = readMarker(issue.body);
    return marker ? [{ ...issue, marker }] : [];
  });
}

/** A list can lag behind a create, so the next look may have opened the same issue again. GitHub refuses a second pull request. */
function originalOf({ number, state, marker }: OwnItem, all: readonly OwnItem[]): number | undefined {
  if (marker.twinOf || marker.kind === 'pull' || state !== 'open') return marker.twinOf;
  const isSame = (other: Marker): boolean =>
    other.kind === marker.kind && other.migration === marker.migration && !other.twinOf;
  return all.findLast((other) => other.number < number && other.state === 'open' && isSame(other.marker))?.number;
}

/** One that a person has opened again stays so. */
async function closeTwin(visit: Pick<Visit, 'bot' | 'repository'>, twin: OwnItem, twinOf: number): Promise<void> {
  const { kind, migration } = twin.marker;
  const body = `Closed by sdkshift: this repeats #${twinOf}.\n\n${markerText({ kind, migration, closed: 'obsolete', twinOf })}`;
  await editIssue(visit, twin, () => (twin.marker.twinOf ? {} : { body, state: 'closed' }));
}
