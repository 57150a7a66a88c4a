import { message } from '../../report/markdown.js';
import type { Occasion } from '../../report/opening.js';
import type { Marker } from './marker.js';
import type { Task } from './task.js';

/** What the opening of a body is to say today. */
export function occasionOf({ migration, config }: Task, marker: Marker): Occasion {
  const { why, fixesEnd } = migration;
  const { deadline, note } = config;
  return { why, fixesEnd, deadline, note, today: new Date().toISOString().slice(0, 10), toDo: toDoOf(marker) };
}

function toDoOf({ verdict, against, frozen, draft, automerge, automergeRefusal }: Marker): string | undefined {
  if (frozen && against && against.conflicts.length + against.unmigrated.length > 0) {
    return 'Comment `/sdkshift rebase`, which keeps your commits and migrates what the base has gained.';
  }
  if (verdict !== 'ready') return undefined;
  if (automerge) return "Approve it, if it needs that. sdkshift has switched GitHub's auto-merge on.";
  if (automergeRefusal) return `Merge it by hand, as auto-merge was refused. ${message(automergeRefusal.said)}`;
  return frozen && draft ? 'Mark it as ready, if it is still a draft, and merge it.' : undefined;
}
