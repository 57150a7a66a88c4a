import { contains, type Span } from '../../kit/edits.js';
import { perFile, type SourceFile } from '../../kit/source-file.js';

/** Whole lines that were taken out, and the offsets at which some were put in, with whether a blank line ends them. */
export const lineChangesOf = perFile((): { removed: Span[]; added: Map<number, boolean> } => ({
  removed: [],
  added: new Map(),
}));

/** Removes the blank lines that moved code has left doubled, or at the edge of a block. */
export function tidyBlankLines(file: SourceFile): void {
  const { removed, added } = lineChangesOf(file);
  if (removed.length === 0) return;
  let previous = '';
  let blank: Span | undefined;
  let afterRemoval = false;
  for (const { 0: text, index } of file.text.matchAll(/.*\r?\n/g)) {
    const line = { start: index, end: index + text.length };
    if (added.has(index)) [previous, blank] = [added.get(index) ? '' : 'code', undefined];
    if (removed.some((span) => contains(span, line))) {
      afterRemoval = true;
      continue;
    }
    const content = text.trim();
    const isSpare = afterRemoval && content === '' && (previous === '' || previous.endsWith('{'));
    if (isSpare) file.edits.replace(line, '');
    else if (afterRemoval && blank && content.startsWith('}')) file.edits.replace(blank, '');
    if (!isSpare) [previous, blank, afterRemoval] = [content, content === '' ? line : undefined, false];
  }
}
