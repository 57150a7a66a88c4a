import { type Code, endOf, join, type Span, startOf } from '../../kit/edits.js';
import { isMultiline, lineEndAfter, removalOf, startsLine } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import type { Node } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { siblingsOf } from '../../kit/js/syntax/statements.js';
import { lineChangesOf } from './blank-lines.js';

// Moves statements with their comments. Lines inside template literals are content, so they keep their indentation.

/** Where the comments that stand directly above a statement begin. */
export function topOf(statement: Node): number {
  const file = fileOf(statement);
  let top = startOf(statement);
  for (const comment of file.comments.toReversed()) {
    const touches = endOf(comment) <= top && /^[ \t]*(\r?\n)?[ \t]*$/.test(file.text.slice(endOf(comment), top));
    if (touches && startsLine(file, comment)) top = startOf(comment);
  }
  return top;
}

/** Code without semicolons guards a line that opens with a bracket by one. It parses as the end of the statement above. */
export const bottomOf = (statement: Node): number =>
  endOf(statement) - (/\s*\n\s*(\/\/.*\s*)*;$/.exec(fileOf(statement).textOf(statement).slice(-400))?.[0].length ?? 0);

/** The bracket that opens the code at an offset, where new text without a semicolon above it would run on into it. */
function bracketAt(file: SourceFile, offset: number): number | undefined {
  const opening = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*[([`]/y;
  opening.lastIndex = offset;
  return file.style.semicolon === '' && opening.test(file.text) ? opening.lastIndex - 1 : undefined;
}

/** Keeps the statement at an offset apart from whatever comes to stand above it. */
function guardWithSemicolon(context: RuleContext, file: SourceFile, offset: number): void {
  const at = bracketAt(file, offset);
  if (at !== undefined && file.text[at - 1] !== ';')
    context.edit(file.at({ start: at, end: at + 1 }), `;${file.text[at]}`);
}

function extentOf(first: Node, last: Node): Span {
  return { start: topOf(first), end: lineEndAfter(fileOf(last), { end: bottomOf(last) }) };
}

/** One span for each unbroken run of these statements. */
export function runsOf(statements: readonly Node[]): Span[] {
  const neighbour = (statement: Node, step: number): Node | undefined => {
    const siblings = siblingsOf(statement);
    return statements.find((other) => other === siblings[siblings.indexOf(statement) + step]);
  };
  const lastOf = (statement: Node): Node => {
    const next = neighbour(statement, 1);
    return next ? lastOf(next) : statement;
  };
  return statements.filter((statement) => !neighbour(statement, -1)).map((first) => extentOf(first, lastOf(first)));
}

/** The indentation that opens each line of a span but the first. */
function marginsOf(file: SourceFile, span: Span): Span[] {
  const margin = file.indentAt(span);
  const literals = file.find('TemplateElement', 'StringLiteral').filter((node) => isMultiline(file, node));
  return [...file.textOf(span).matchAll(/\n(?=[ \t]*\S)/g)]
    .map((match) => startOf(span) + match.index + 1)
    .filter((at) => file.text.startsWith(margin, at))
    .filter((at) => !literals.some((node) => startOf(node) < at && at <= endOf(node)))
    .map((at) => ({ start: at, end: at + margin.length }));
}

/** A span that leaves its place, for a line with another indentation. */
export function movedCode(context: RuleContext, file: SourceFile, span: Span, indent: string): Code {
  if (indent !== file.indentAt(span)) for (const margin of marginsOf(file, span)) context.edit(file.at(margin), indent);
  return span;
}

/** The text of a span that also stays in its place. */
export function copiedCode(file: SourceFile, span: Span, indent: string): Code {
  const margins = marginsOf(file, span);
  const starts = [startOf(span), ...margins.map(endOf)];
  return join(
    starts.map((start, index) => ({ start, end: margins[index]?.start ?? span.end })),
    indent,
  );
}

/** Replaces a span whose text goes elsewhere. An edit of exactly that span would go along with it. */
export function replaceMoved(context: RuleContext, file: SourceFile, span: Span, text: Code): void {
  const before = { start: startOf(span) - 1, end: span.start };
  context.edit(file.at({ start: before.start, end: span.end }), [before, text]);
}

/** Takes out a span, with its lines where it has them to itself. */
function cut(context: RuleContext, file: SourceFile, span: Span): void {
  guardWithSemicolon(context, file, endOf(span));
  const rest = /^[ \t]*\r?\n/.exec(file.text.slice(endOf(span), endOf(span) + 200))?.[0];
  if (rest === undefined || !startsLine(file, span)) return replaceMoved(context, file, span, '');
  const lines = { start: startOf(span) - file.indentAt(span).length, end: endOf(span) + rest.length };
  context.edit(file.at(lines), '');
  lineChangesOf(file).removed.push(lines);
}

/** Removes a statement. Its comments stay. */
export function removeStatement(context: RuleContext, statement: Node): void {
  const file = fileOf(statement);
  const span = { start: statement.start, end: bottomOf(statement) };
  if (file.commentsIn(span).length > 0) context.edit(...removalOf(file, span));
  else cut(context, file, span);
}

/** Moves statements into a body, in order. `keep` is a run that the caller replaces itself. */
export function moveStatements(context: RuleContext, statements: readonly Node[], indent: string, keep?: Span): Code[] {
  const file = statements[0] && fileOf(statements[0]);
  if (!file) return [];
  return runsOf(statements).map((run) => {
    if (run.start === keep?.start) guardWithSemicolon(context, file, endOf(run));
    else cut(context, file, run);
    return [bracketAt(file, startOf(run)) === undefined ? '' : ';', movedCode(context, file, run, indent)];
  });
}

/** Braces around paragraphs of code that are written for one level deeper than `indent`. */
export function blockCode(file: SourceFile, indent: string, paragraphs: readonly Code[], spaced = false): Code {
  const inner = indent + file.style.indent;
  return ['{\n', inner, join(paragraphs, `${spaced ? '\n' : ''}\n${inner}`), '\n', indent, '}'];
}

/** Puts code on lines of its own above a statement and its comments. */
export function insertAbove(context: RuleContext, statement: Node, text: Code, spaced: boolean): void {
  const file = fileOf(statement);
  const indent = file.indentAt(statement);
  const top = { start: topOf(statement), end: topOf(statement) };
  if (!startsLine(file, top)) return context.edit(file.at(top.start), [text, file.style.semicolon === '' ? '; ' : ' ']);
  guardWithSemicolon(context, file, top.start);
  const [at, changes] = [top.start - indent.length, lineChangesOf(file)];
  if (spaced && !changes.added.has(at)) changes.spaced.add(at);
  changes.added.set(at, spaced);
  context.edit(file.at(at), [indent, text, spaced ? '\n\n' : '\n']);
}
