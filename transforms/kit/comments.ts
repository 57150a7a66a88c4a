import { contains, type Rendered, startOf } from './edits.js';
import type { SourceFile } from './source-file.js';
import { is, parentOf } from './syntax.js';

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
