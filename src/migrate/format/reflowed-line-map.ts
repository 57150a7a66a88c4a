import { diffArrays } from 'diff';
import { withoutFormatting } from '../follow-ups.js';
import { lineMap } from '../line-map.js';

/** Beyond this many words that differ, comparing them takes too long. */
const MOST_EDITS = 2000;

/** Where each line of `before` is once a formatter has split, joined or moved lines: wherever its first word went. */
export function reflowedLineMap(before: string, after: string): (line: number) => number {
  const [oldWords, newWords] = [wordsOf(before), wordsOf(after)];
  const parts = diffArrays(oldWords, newWords, { comparator: (a, b) => a.text === b.text, maxEditLength: MOST_EDITS });
  const byWord = new Map<number, number>();
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    for (let offset = 0; !added && !removed && offset < count; offset++) {
      const [from, to] = [oldWords[oldAt + offset], newWords[newAt + offset]];
      if (from && to && !byWord.has(from.line)) byWord.set(from.line, to.line);
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }

  const [oldLines = [], newLines = []] = [before, after].map((text) =>
    text.split('\n').map((line) => withoutFormatting(line)),
  );
  const isOnce = (lines: readonly string[], text: string): boolean =>
    lines.includes(text) && lines.indexOf(text) === lines.lastIndexOf(text);
  const byLine = lineMap(before, after);
  return (line) => {
    // A diff cannot follow a line that has changed places, as an import does.
    const text = oldLines[line - 1] ?? '';
    if (text && isOnce(oldLines, text) && isOnce(newLines, text)) return newLines.indexOf(text) + 1;
    return byWord.get(line) ?? byLine(line);
  };
}

function wordsOf(text: string): { text: string; line: number }[] {
  return text
    .split('\n')
    .flatMap((content, index) => (content.match(/[\w$]+/g) ?? []).map((word) => ({ text: word, line: index + 1 })));
}
