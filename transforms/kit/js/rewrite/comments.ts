import { contains, type Rendered, type Span, startOf } from '../../edits.js';
import type { Place } from '../../rule.js';
import { is, parentOf } from '../syntax/nodes.js';
import type { SourceFile } from '../syntax/source-file.js';

/**
 * Puts each comment that an edit took with it above its statement, so that no rule has to think of comments in
 * unlikely places. Returns whether there was one.
 */
export function rescueComments(file: SourceFile, rendered: Rendered): boolean {
  const times = (text: string, part: string): number => text.split(part).length;
  const lost = file.comments.filter((comment) => {
    const text = file.textOf(comment);
    // A rule may have written the comment out again as text.
    return !rendered.keeps(startOf(comment)) && times(rendered.text, text) < times(file.text, text);
  });
  for (const comment of lost) {
    const holders = file
      .find('Program', 'BlockStatement')
      .flatMap(({ body }) => body)
      .filter((statement) => contains(statement, comment));
    const kept = holders.findLast(
      (statement) => is(parentOf(statement), 'Program') || rendered.keeps(startOf(statement)),
    );
    if (kept) file.edits.insert(startOf(kept), [comment, `\n${file.indentAt(kept)}`]);
  }
  return lost.length > 0;
}

type CommentMatch = [match: RegExpExecArray, place: Place<SourceFile>, comment: Span];

/** The matches of a pattern in a file's comments, each with its place. */
export function matchesInComments(file: SourceFile, pattern: RegExp): CommentMatch[] {
  return file.comments.flatMap((comment) =>
    [...file.textOf(comment).matchAll(pattern)].map((match): CommentMatch => {
      const start = startOf(comment) + match.index;
      return [match, file.at({ start, end: start + match[0].length }), comment];
    }),
  );
}
