import type { Span } from '../../edits.js';
import { contains } from '../../edits.js';
import type { PhpTarget } from '../rule.js';
import { importsOf } from '../syntax/names.js';
import { closest, descendants, is } from '../syntax/nodes.js';
import type { PhpFile, PhpNode } from '../syntax/parse.js';

export const commentsIn = (place: PhpTarget): PhpNode[] =>
  place.file.comments.filter((comment) => contains(place, comment));

/** What to remove with an argument or an imported name of a list that has others: one comma. Comments beside it stay. */
export function itemWithComma(item: PhpNode, items: readonly PhpNode[]): PhpTarget {
  const { file } = item;
  const previous = items[items.indexOf(item) - 1];
  const back = { file, start: previous?.end, end: item.end };
  if (previous && item === items.at(-1) && commentsIn(back).length === 0) return back;
  const comma = /^[ \t]*,?[ \t]*/.exec(file.text.slice(item.end))?.[0] ?? '';
  return { file, ...withOwnLine(file, item.start, item.end + comma.length) };
}

/** Removes the `use` of each class that the file's edits have left unused. */
export function removeOrphanedImports(file: PhpFile): void {
  const edited = file.edits.render().text;
  const imports = importsOf(file);
  const declarationOf = (clause: PhpNode): PhpNode => closest(clause, 'namespace_use_declaration') ?? clause;
  const declarations = [...new Set(imports.map(({ clause }) => declarationOf(clause)))];
  const orphans = imports.filter(({ alias }) => {
    const count = (text: string): number => text.split(new RegExp(`(?<![\\w$])${alias}(?!\\w)`, 'i')).length - 1;
    const inImports = count(declarations.map(({ text }) => text).join('\n'));
    return count(edited) === inImports && count(file.text) > inImports;
  });

  for (const declaration of declarations) {
    const clauses = descendants(declaration).filter((node) => is(node, 'namespace_use_clause'));
    const doomed = clauses.filter((clause) => orphans.some((orphan) => orphan.clause === clause));
    const lastKept = clauses.findLast((clause) => !doomed.includes(clause));
    if (doomed.length === 0 || commentsIn(declaration).length > 0) continue;
    if (!lastKept) {
      file.edits.replace(withOwnLine(file, declaration.start, declaration.end), '');
      continue;
    }
    for (const clause of doomed)
      if (clause.start < lastKept.start) file.edits.replace(itemWithComma(clause, clauses), '');
    file.edits.replace({ start: lastKept.end, end: clauses.at(-1)?.end }, '');
  }
}

/** The span with its whole line, where nothing else stands on it. */
function withOwnLine({ text }: PhpFile, start: number, end: number): Span {
  const lineStart = text.lastIndexOf('\n', start - 1) + 1;
  const rest = /^[ \t]*\r?\n/.exec(text.slice(end));
  return rest && text.slice(lineStart, start).trim() === ''
    ? { start: lineStart, end: end + rest[0].length }
    : { start, end };
}
