import { type Code, endOf, join, type Span, startOf } from './edits.js';
import { fileOf, type SourceFile } from './source-file.js';
import { childrenOf, is, isCall, isFunction, type Member, type Node, parentOf } from './syntax.js';

// Edits to arguments, properties, elements and statements that keep the layout and every comment.

export const isMultiline = (file: SourceFile, span: Span): boolean => file.textOf(span).includes('\n');

export const startsLine = (file: SourceFile, span: Span): boolean =>
  /(^|\n)\uFEFF?[ \t]*$/.test(file.text.slice(Math.max(0, startOf(span) - 200), startOf(span)));

function itemsOf(list: Node): Node[] {
  if (isCall(list)) return list.arguments;
  if (isFunction(list)) return list.params;
  return is(list, 'ObjectExpression', 'ObjectPattern') ? list.properties : childrenOf(list);
}

/** The offset just past the comma that follows an item, if one does. */
function afterComma(file: SourceFile, item: Span): number | undefined {
  const gap = /(?:\s|\/\*[\s\S]*?\*\/|\/\/.*)*,/y;
  gap.lastIndex = endOf(item);
  return gap.test(file.text) ? gap.lastIndex : undefined;
}

/** The offset past an item's comma and the comment that follows it on its line. */
export function lineEndAfter(file: SourceFile, item: Span): number {
  const comment = /([ \t]*(\/\/.*|\/\*.*?\*\/))?/y;
  comment.lastIndex = afterComma(file, item) ?? endOf(item);
  comment.test(file.text);
  return comment.lastIndex;
}

/** Renames what `a.b` or `a['b']` reads. */
export function renameMember(member: Member, name: string): void {
  const file = fileOf(member);
  file.replace(member.property, member.computed ? file.quote(name) : name);
}

/** Removes a span and, where nothing else stands on them, its lines. Comments inside it stay. */
export function removeSpan(file: SourceFile, span: Span): void {
  const indent = file.indentAt(span);
  const comments = file.commentsIn(span).map((comment) => [comment, '\n', indent]);
  const rest = /[ \t]*(\r?\n)?/y;
  rest.lastIndex = endOf(span);
  const alone = rest.exec(file.text)?.[1] !== undefined && startsLine(file, span);
  if (!alone) {
    const end = endOf(span) + (/^[ \t]*/.exec(file.text.slice(endOf(span), endOf(span) + 80))?.[0].length ?? 0);
    file.edits.replace({ start: span.start, end }, comments);
  } else if (comments.length > 0) {
    file.edits.replace(span, join(file.commentsIn(span), `\n${indent}`));
  } else {
    file.edits.replace({ start: startOf(span) - indent.length, end: rest.lastIndex }, '');
  }
}

/** Removes arguments, properties or elements of one list, with their commas. */
export function removeItems(...doomed: Node[]): void {
  const list = doomed[0] && parentOf(doomed[0]);
  if (!list) return;
  const file = fileOf(list);
  const items = itemsOf(list);
  const lastKept = items.findLastIndex((item) => !doomed.includes(item));
  const [kept, last] = [items[lastKept], items.at(-1)];
  const tail = { start: kept?.end, end: last?.end };
  const cutsTail = kept !== undefined && kept !== last && file.commentsIn(tail).length === 0;
  if (cutsTail) file.edits.replace(tail, '');
  for (const item of doomed) {
    file.credit(item);
    if (cutsTail && items.indexOf(item) > lastKept) continue;
    removeSpan(file, { start: item.start, end: afterComma(file, item) ?? item.end });
  }
}

/** Adds items at the end of an object, an array or a call's arguments, one a line where the list is written so. */
export function appendItems(list: Node, ...added: Code[]): void {
  const file = fileOf(list);
  const last = itemsOf(list).at(-1);
  if (!last) {
    const pad = is(list, 'ObjectExpression') ? file.style.pad : '';
    file.insert(endOf(list) - 1, [pad, join(added, ', '), pad]);
  } else if (startsLine(file, last)) {
    const comma = afterComma(file, last);
    const separator = `\n${file.indentAt(last)}`;
    if (comma === undefined) file.insert(endOf(last), ',');
    file.insert(lineEndAfter(file, last), [separator, join(added, `,${separator}`), comma === undefined ? '' : ',']);
  } else {
    file.insert(endOf(last), [', ', join(added, ', ')]);
  }
}

/** An object literal on one line, in the file's style. */
export function objectCode(file: SourceFile, properties: readonly Code[]): Code {
  const { pad } = file.style;
  return properties.length === 0 ? '{}' : ['{', pad, join(properties, ', '), pad, '}'];
}

/** The same text one level deeper. Lines inside template literals and strings are content, so they stay. */
export function indentLines(file: SourceFile, span: Span): void {
  const literals = file.find('TemplateElement', 'StringLiteral').filter((node) => isMultiline(file, node));
  for (const match of file.textOf(span).matchAll(/\n(?=[ \t]*\S)/g)) {
    const at = startOf(span) + match.index + 1;
    if (!literals.some((node) => startOf(node) < at && at <= endOf(node))) file.edits.insert(at, file.style.indent);
  }
}
