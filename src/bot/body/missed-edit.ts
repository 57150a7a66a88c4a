import { bodyVersions, type Issue, isSameBody } from '../../github/issues.js';
import { digest, readMarker } from '../pull-request/marker.js';
import type { Visit } from '../visit.js';
import { identityOf, isTicked, withTick } from './signature.js';
import { type SplitBody, splitBody } from './split.js';

/** A body as it should be: our part, and the bodies whose notes belong in it. */
export interface Restored {
  readonly own: string;
  readonly sources: readonly SplitBody[];
}

export function bodyDigest(body: string): string {
  return digest(body.replaceAll('\r\n', '\n').trim());
}

/**
 * GitHub cannot make the write of a body depend on what it was, so an edit can slip in after our last look. Our marker
 * names the body that we meant to replace, and the edit history shows the one that we did. Undefined when they agree.
 */
export async function restoreMissedEdit(
  { bot, repository }: Pick<Visit, 'bot' | 'repository'>,
  item: Issue,
): Promise<Restored | undefined> {
  const replaced = readMarker(item.body)?.replaced;
  const key = `${item.nodeId} ${replaced}`;
  if (!replaced || bot.checkedBodies.has(key)) return undefined;

  const versions = await bodyVersions(repository, item);
  const index = versions.findLastIndex((version) => readMarker(version)?.replaced === replaced);
  const [written, missed] = [versions[index], versions[index + 1]];
  // The history may not show our write yet.
  if (written === undefined) return undefined;
  if (missed === undefined || bodyDigest(missed) === replaced) {
    bot.checkedBodies.set(key, true);
    return undefined;
  }

  const [current, theirs] = [splitBody(item.body), splitBody(missed)];
  const seen = splitBody(versions.find((version) => bodyDigest(version) === replaced) ?? missed);
  const own = withTicksChanged(current.own, seen, theirs);
  // Our write may itself have put back an earlier edit, which the person did not see.
  if (isSameBody(item.body, written)) return { own, sources: [theirs, withoutNotesOf(current, [seen])] };
  return { own, sources: [current, withoutNotesOf(theirs, [current, splitBody(written)])] };
}

function withTicksChanged(own: string, from: SplitBody, to: SplitBody): string {
  const ticks = ({ lines }: SplitBody): Map<string, boolean> =>
    new Map(lines.map((line) => [identityOf(line), isTicked(line)]));
  const [before, after] = [ticks(from), ticks(to)];
  return own.replace(/^.*$/gm, (line) => {
    const ticked = after.get(identityOf(line));
    return ticked === undefined || ticked === before.get(identityOf(line)) ? line : withTick(line, ticked);
  });
}

function withoutNotesOf(body: SplitBody, others: readonly SplitBody[]): SplitBody {
  const lines = others.flatMap(({ notes }) => notes).flatMap(({ text }) => text.split('\n'));
  const known = new Set(lines.map((line) => line.trim()).filter((line) => line !== ''));
  const notes = body.notes.map((note) => {
    const unknown = note.text.split('\n').filter((line) => !known.has(line.trim()));
    return { ...note, text: unknown.join('\n') };
  });
  return { ...body, notes: notes.filter(({ text }) => text.trim() !== '') };
}
