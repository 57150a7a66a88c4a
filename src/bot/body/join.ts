import { groupBy } from '../../group-by.js';
import { BODY_LIMIT } from '../../report/pull-request.js';
import { type Marker, markerText, readMarker, splitAtMarker } from '../pull-request/marker.js';
import { placeNotes } from './place-notes.js';
import { isTicked, signatureOf } from './signature.js';
import type { SplitBody } from './split.js';

interface Line {
  readonly text: string;
  readonly afterBlank: boolean;
}

const cutNotice =
  '**Part of this text did not fit.** `sdkshift migrate --dry-run` and `sdkshift scan --org` show it all.';
/** The verdict and the footer are rewritten without the rest, and may grow. */
const roomToGrow = 3000;
/** What is left of the room once each line has its signature. */
const textShare = 0.92;

/** How long our part may be beside these notes. It is a guide: `joinBody` cuts what is still too much. */
export function roomBeside(earlier: readonly SplitBody[]): number {
  const taken = earlier.flatMap(({ notes }) => notes).reduce((sum, { text }) => sum + text.length + 2, 0);
  return Math.floor((BODY_LIMIT - taken - roomToGrow) * textShare);
}

/**
 * A whole body: our part, which ends in its marker, with the notes of `earlier` bodies in their places. Where that is
 * too long our lines give way. Undefined when the notes leave no room even for a marker.
 */
export function joinBody(own: string, earlier: readonly SplitBody[], replaced?: string): string | undefined {
  const stored = readMarker(own);
  if (!stored) return undefined;
  const marker = { ...stored, replaced };
  const texts = splitAtMarker(own).before.split(/\r?\n/);
  const lines = texts
    .map((text, index) => ({ text: text.trimEnd(), afterBlank: !texts[index - 1]?.trim() }))
    .filter(({ text }) => text !== '');
  const whole = compose(lines, marker, earlier);
  if (fits(whole)) return whole;

  const all = withoutFoldedCode(lines)
    .filter(({ text }) => text !== cutNotice)
    .toSpliced(1, 0, { text: cutNotice, afterBlank: true });
  const ranked = byWorth(all);
  const keeping = (count: number): string => {
    const kept = new Set(ranked.slice(0, count));
    return compose(
      all.filter((line) => kept.has(line)),
      marker,
      earlier,
    );
  };
  let [most, tooMany] = [-1, all.length];
  while (tooMany - most > 1) {
    const count = Math.floor((most + tooMany) / 2);
    if (fits(keeping(count))) most = count;
    else tooMany = count;
  }
  if (most >= 0) return keeping(most);
  const { kind, migration, closed } = marker;
  return [
    { ...marker, blockers: undefined, owners: undefined },
    { kind, migration, closed },
  ]
    .map((least) => compose([], least, earlier))
    .find(fits);
}

/** Folded sections that hold code go whole, as half a code block would swallow all that follows it. */
function withoutFoldedCode(lines: readonly Line[]): Line[] {
  const kept: Line[] = [];
  let start = -1;
  for (const line of lines) {
    if (line.text.startsWith('<details>')) start = kept.length;
    kept.push(line);
    if (line.text !== '</details>' || start < 0) continue;
    if (kept.slice(start).some(({ text }) => text.startsWith('```'))) kept.length = start;
    start = -1;
  }
  return kept;
}

/** The verdict and the notice, then the footer, people's ticks, the rest from the top, and last what is fixed. */
function byWorth(lines: readonly Line[]): Line[] {
  const footer = lines.findLastIndex(({ text }) => text === '<!-- sdkshift:footer -->');
  const rank = ({ text }: Line, index: number): number => {
    if (index < 2) return 0;
    if (footer >= 0 && index >= footer) return 1;
    if (!isTicked(text)) return 3;
    return text.includes(') (fixed)') ? 4 : 2;
  };
  return lines
    .map((line, index) => ({ line, rank: rank(line, index) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ line }) => line);
}

/** GitHub counts characters, of which some take two places in a string. */
function fits(body: string): boolean {
  return body.length <= BODY_LIMIT || [...body].length <= BODY_LIMIT;
}

function compose(lines: readonly Line[], marker: Marker, earlier: readonly SplitBody[]): string {
  const signatures = lines.flatMap(({ text, afterBlank }, index) => [
    ...(afterBlank && index > 0 ? [''] : []),
    signatureOf(text),
  ]);
  const ending = { text: markerText({ ...marker, lines: signatures.join(' ') }), afterBlank: true };
  const texts = lines.map(({ text }) => text);
  const placed = groupBy(
    earlier.flatMap((body) => placeNotes(body, texts)),
    ({ line }) => String(line),
  );
  const notesAt = new Map(placed.map((notes) => [notes[0].line, notes]));

  const output = (notesAt.get(-1) ?? []).map(({ text }) => text);
  [...lines, ending].forEach(({ text, afterBlank }, index) => {
    const last = output.at(-1);
    if (afterBlank && last !== undefined && !last.endsWith('\n')) output.push('');
    const notes = notesAt.get(index) ?? [];
    const inside = notes.find(({ at }) => at !== undefined);
    output.push(inside ? text.slice(0, inside.at) + inside.text + text.slice(inside.at) : text);
    output.push(...notes.filter((note) => note !== inside).map((note) => note.text));
  });
  return output.join('\n');
}
