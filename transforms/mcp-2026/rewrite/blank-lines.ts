import { contains, type Span } from '../../kit/edits.js';
import { perFile, type SourceFile } from '../../kit/js/syntax/source-file.js';

interface LineChanges {
  readonly removed: Span[];
  /** Where lines were put in, and whether a blank line ends them. */
  readonly added: Map<number, boolean>;
  /** The starts of lines that want a blank line above them. */
  readonly spaced: Set<number>;
}

export const lineChangesOf = perFile((): LineChanges => ({ removed: [], added: new Map(), spaced: new Set() }));

/** Settles the blank lines around moved code: none doubled, none at the edge of a block. */
export function tidyBlankLines(file: SourceFile): void {
  const { removed, added, spaced } = lineChangesOf(file);
  if (removed.length + spaced.size === 0) return;
  // The last line that stays, and where its text ends.
  let previous = { content: '', end: 0 };
  let blank: Span | undefined;
  let afterRemoval = false;
  for (const { 0: text, index } of file.text.matchAll(/.*\r?\n/g)) {
    const line = { start: index, end: index + text.length };
    const opens = (): boolean => previous.content === '' || previous.content.endsWith('{');
    if (spaced.has(index) && !opens()) file.edits.insert(previous.end, '\n');
    if (added.has(index)) [previous, blank] = [{ content: added.get(index) ? '' : ';', end: index }, undefined];
    const content = text.trim();
    if (removed.some((span) => contains(span, line))) afterRemoval = true;
    else if (afterRemoval && content === '' && opens()) file.edits.replace(line, '');
    else {
      if (afterRemoval && blank && content.startsWith('}')) file.edits.replace(blank, '');
      previous = { content, end: index + text.trimEnd().length };
      [blank, afterRemoval] = [content === '' ? line : undefined, false];
    }
  }
}

export const hasBlankLine = (file: SourceFile, span: Span): boolean => /\n\s*\n/.test(file.textOf(span));
