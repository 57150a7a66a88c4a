import { type Code, countBefore, endOf, join, type Span, startOf } from '../../edits.js';
import type { Place } from '../../rule.js';
import type { RuleContext } from '../rule.js';
import { childrenOf, is, isCall, isFunction, type Member, type Node, parentOf } from '../syntax/nodes.js';
import { fileOf, perText, type SourceFile } from '../syntax/source-file.js';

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
export function renameMember(context: RuleContext, member: Member, name: string): void {
  const file = fileOf(member);
  context.edit(member.property, member.computed ? file.quote(name) : name);
}

/** The edit that removes a span and, where nothing else stands on them, its lines. Comments inside it stay. */
export function removalOf(file: SourceFile, span: Span): [Place<SourceFile>, Code] {
  const indent = file.indentAt(span);
  const comments = file.commentsIn(span);
  const rest = /[ \t]*(\r?\n)?/y;
  rest.lastIndex = endOf(span);
  const [gap = '', lineBreak = ''] = rest.exec(file.text) ?? [];
  if (!lineBreak || !startsLine(file, span)) {
    const end = endOf(span) + gap.length - lineBreak.length;
    return [file.at({ start: span.start, end }), comments.map((comment) => [comment, '\n', indent])];
  }
  if (comments.length > 0) return [file.at(span), join(comments, `\n${indent}`)];
  return [file.at({ start: startOf(span) - indent.length, end: rest.lastIndex }), ''];
}

/** Removes arguments, properties or elements of one list, with their commas. */
export function removeItems(context: RuleContext, ...doomed: Node[]): void {
  const list = doomed[0] && parentOf(doomed[0]);
  if (!list) return;
  const file = fileOf(list);
  const items = itemsOf(list);
  const lastKept = items.findLastIndex((item) => !doomed.includes(item));
  const [kept, last] = [items[lastKept], items.at(-1)];
  const tail = { start: kept?.end, end: last?.end };
  const cutsTail = kept !== undefined && kept !== last && file.commentsIn(tail).length === 0;
  if (cutsTail && last) context.count(last).edit(file.at(tail), '');
  for (const item of doomed) {
    const removal = context.count(item);
    if (cutsTail && items.indexOf(item) > lastKept) continue;
    removal.edit(...removalOf(file, { start: item.start, end: afterComma(file, item) ?? item.end }));
  }
}

/** Adds items at the end of an object, an array or a call's arguments, one a line where the list is written so. */
export function appendItems(context: RuleContext, list: Node, ...added: Code[]): void {
  const file = fileOf(list);
  const last = itemsOf(list).at(-1);
  if (!last) {
    const pad = is(list, 'ObjectExpression') ? file.style.pad : '';
    context.edit(file.at(endOf(list) - 1), [pad, join(added, ', '), pad]);
  } else if (startsLine(file, last)) {
    const comma = afterComma(file, last);
    const separator = `\n${file.indentAt(last)}`;
    if (comma === undefined) context.edit(file.at(endOf(last)), ',');
    context.edit(file.at(lineEndAfter(file, last)), [
      separator,
      join(added, `,${separator}`),
      comma === undefined ? '' : ',',
    ]);
  } else {
    context.edit(file.at(endOf(last)), [', ', join(added, ', ')]);
  }
}

/** An object literal on one line, in the file's style. */
export function objectCode(file: SourceFile, properties: readonly Code[]): Code {
  const { pad } = file.style;
  return properties.length === 0 ? '{}' : ['{', pad, join(properties, ', '), pad, '}'];
}

const multilineLiteralsIn = perText((file) =>
  file.find('TemplateElement', 'StringLiteral').filter((node) => isMultiline(file, node)),
);

/** The same text one level deeper. Lines inside template literals and strings are content, so they stay. */
export function indentLines(context: RuleContext, file: SourceFile, span: Span): void {
  const literals = multilineLiteralsIn(file);
  for (const match of file.textOf(span).matchAll(/\n(?=[ \t]*\S)/g)) {
    const at = startOf(span) + match.index + 1;
    if (at > endOf(literals[countBefore(literals, at) - 1] ?? {})) context.edit(file.at(at), file.style.indent);
  }
}

/** What parts a node from the one before it: a line break where it starts a line, else a space. */
export const gapBefore = (node: Node): string =>
  startsLine(fileOf(node), node) ? `\n${fileOf(node).indentAt(node)}` : ' ';
