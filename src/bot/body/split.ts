import { markerText, readMarker, splitAtMarker } from '../pull-request/marker.js';
import { type Claim, claimSignedLines } from './signed-lines.js';
import { claimUnsignedLines } from './unsigned-lines.js';

/** Something that a person or another bot has typed. */
export interface Note {
  /** The index of the line of ours that it follows or is in: -1 at the top, and one past the last after the marker. */
  readonly line: number;
  /** Where in that line. Without it, these are whole lines beneath it. */
  readonly at?: number;
  readonly text: string;
}

/** A body, taken apart by who wrote what. */
export interface SplitBody {
  /** Our part with people's ticks, and its marker. All code that reads or rewrites a body works on this. */
  readonly own: string;
  /** The lines of `own` that are not blank, without the marker. */
  readonly lines: readonly string[];
  readonly notes: readonly Note[];
}

export const ownText = (body: string): string => splitBody(body).own;

/** Whatever cannot be shown to be ours is theirs. */
export function splitBody(body: string): SplitBody {
  const text = body.replaceAll('\r\n', '\n');
  const marker = readMarker(text);
  const { before, after } = marker ? splitAtMarker(text) : { before: text, after: '' };
  const above = (marker ? before.replace(/(?<=[^\n])$/, '\n') : before).split('\n');
  // The marker's line stays empty. What was typed on it becomes a line above or below.
  const markerIndex = marker ? above.length - 1 : -1;
  const typed = [...above, ...(after ? after.replace(/^[ \t]*\n|^[ \t]+/, '').split('\n') : [])];
  const trimmed = typed.map((line) => line.trimEnd());
  const claims: ReadonlyMap<number, Claim> =
    marker?.lines === undefined
      ? claimUnsignedLines(trimmed, marker?.kind === 'dashboard')
      : claimSignedLines(trimmed, marker.lines.split(' '));

  const [own, lines, notes]: [string[], string[], Note[]] = [[], [], []];
  let [anchor, gap]: [number, string[]] = [-1, []];
  const endGap = (next: number): void => {
    if (gap.some((line) => line.trim() !== '')) notes.push({ line: anchor, text: gap.join('\n') });
    [anchor, gap] = [next, []];
  };
  for (const [index, line] of trimmed.entries()) {
    const claim = claims.get(index);
    if (index === markerIndex) endGap(claims.size);
    else if (!claim) gap.push(typed[index] ?? '');
    else {
      endGap(lines.length);
      const { at = 0, length = 0 } = claim.typed ?? {};
      if (length > 0) notes.push({ line: anchor, at, text: line.slice(at, at + length) });
      const ours = line.slice(0, at) + line.slice(at + length);
      if (claim.afterBlank && lines.length > 0) own.push('');
      own.push(ours);
      lines.push(ours);
    }
  }
  endGap(anchor);

  const ending = marker ? ['', markerText({ ...marker, lines: undefined, replaced: undefined })] : [];
  return { own: [...own, ...ending].join('\n').trim(), lines, notes };
}
