import { diffArrays } from 'diff';
import { followUpOf, identityOf, withTick } from './signature.js';
import type { Note, SplitBody } from './split.js';

/** The notes of an earlier body, each by the line of `lines` that took the place of its own. */
export function placeNotes({ lines: earlier, notes }: SplitBody, lines: readonly string[]): Note[] {
  if (notes.length === 0) return [];
  const successors = successorsOf(earlier, lines);
  return notes.map(({ line, at, text }) => {
    const now = line < 0 ? line : (successors[line] ?? lines.length);
    if (at === undefined) return { line: now, text };
    const isSame = withTick(earlier[line] ?? '', false) === withTick(lines[now] ?? '', false);
    return isSame ? { line: now, at, text } : { line: now, text: text.trim() };
  });
}

function successorsOf(earlier: readonly string[], lines: readonly string[]): number[] {
  const parts = diffArrays(earlier.map(identityOf), lines.map(identityOf));
  const successors: number[] = [];
  let next = 0;
  parts.forEach(({ count, added, removed }, index) => {
    const following = parts[index + 1];
    const replacements = following?.added ? following.count : 0;
    for (let offset = 0; offset < count && !added; offset++) {
      successors.push(next + (removed ? Math.min(offset, replacements - 1) : offset));
    }
    if (!removed) next += count;
  });
  // A remark on a follow-up goes wherever that does.
  const followUps = new Map(lines.map((line, index) => [followUpOf(line), index]));
  followUps.delete(undefined);
  return earlier.map((line, index) => followUps.get(followUpOf(line)) ?? successors[index] ?? -1);
}
