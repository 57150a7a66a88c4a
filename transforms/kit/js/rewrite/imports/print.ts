import { type Code, endOf, join, type Span, startOf } from '../../../edits.js';
import type { SourceFile } from '../../syntax/source-file.js';
import type { Form, ImportStatement } from './statements.js';

export interface Item {
  readonly imported: string;
  readonly alias: string;
  readonly typeOnly: boolean;
  /** Where it was written before, so that a follow-up on it keeps to its line. */
  readonly written?: Span;
  readonly above?: readonly Span[];
  readonly beside?: readonly Span[];
}

export interface Group {
  readonly form: Form;
  readonly keyword: string;
  readonly specifier: string;
  readonly items: Item[];
}

export function printItem({ form, keyword }: Group, { imported, alias, typeOnly }: Item): string {
  const prefix = typeOnly && !keyword.endsWith('type') ? 'type ' : '';
  if (imported === alias) return prefix + alias;
  return form === 'import' || form === 'export' ? `${prefix}${imported} as ${alias}` : `${imported}: ${alias}`;
}

/** A whole statement. It copies the quotes and the semicolon of the statement that it stands in for. */
export function printGroup(file: SourceFile, group: Group, like?: ImportStatement): Code {
  const { style } = file;
  const quote = like ? file.textOf(like.source).charAt(0) : style.quote;
  const semicolon = like ? (/;$/.exec(file.textOf(like.node))?.[0] ?? '') : style.semicolon;
  const source = quote + group.specifier + quote;
  const tails = {
    import: `from ${source}`,
    export: `from ${source}`,
    require: `= require(${source})`,
    await: `= await import(${source})`,
  };
  const tail = `} ${tails[group.form]}${semicolon}`;
  const indent = like ? file.indentAt(like.node) : '';

  const line = `${group.keyword} {${style.pad}${group.items.map((item) => printItem(group, item)).join(', ')}${style.pad}${tail}`;
  const commented = group.items.some(({ above, beside }) => above?.length || beside?.length);
  if (!commented && (group.items.length === 1 || indent.length + line.length <= style.width)) return line;

  const newline = `\n${indent}${style.indent}`;
  const lines = group.items.flatMap((item, index): Code[] => {
    const comma = style.trailingComma || index < group.items.length - 1 ? ',' : '';
    const text = printItem(group, item);
    return [
      ...(item.above ?? []),
      [
        item.written && file.textOf(item.written) === text ? item.written : text,
        comma,
        (item.beside ?? []).map((comment) => [' ', comment]),
      ],
    ];
  });
  return [group.keyword, ' {', newline, join(lines, newline), `\n${indent}`, tail];
}

/** The comments inside a statement that belong to one of its entries: those after it on its line, and those above it. */
export function commentsOf(
  file: SourceFile,
  statement: ImportStatement,
  index: number,
): Pick<Item, 'above' | 'beside'> {
  const { entries, node } = statement;
  const after = (at: number): Span[] =>
    file.commentsIn({ start: entries[at]?.node.end ?? node.start, end: entries[at + 1]?.node.start ?? node.end });
  const onLineOf = (at: number) => (comment: Span) => {
    const entry = entries[at];
    return entry !== undefined && !file.text.slice(endOf(entry.node), startOf(comment)).includes('\n');
  };
  const last = index === entries.length - 1;
  const above = after(index - 1).filter((comment) => !onLineOf(index - 1)(comment));
  const below = last ? after(index).filter((comment) => !onLineOf(index)(comment)) : [];
  return { above: [...above, ...below], beside: after(index).filter(onLineOf(index)) };
}
