/** Offsets into the original text. Babel's nodes fit as they are. */
export interface Span {
  readonly start?: number | null;
  readonly end?: number | null;
}

/** New text. A span stands for that part of the original, with every edit inside it applied. */
export type Code = string | Span | readonly Code[];

export interface Rendered {
  readonly text: string;
  /** The line, from 1, on which an offset of the original ends up. */
  lineOf(offset: number): number;
  /** Whether the character at an offset of the original is still there. */
  keeps(offset: number): boolean;
}

interface Edit {
  readonly start: number;
  readonly end: number;
  readonly parts: readonly (string | Span)[];
  /** It keeps its whole span, so other edits of that span go inside it. */
  readonly wraps: boolean;
}

interface Placement {
  readonly start: number;
  readonly end: number;
  readonly at: number;
}

/** Two edits that cannot both hold. Applying either alone could be a wrong rewrite. */
export class EditConflict extends Error {
  constructor(readonly offset: number) {
    super(`Two edits overlap at offset ${offset}`);
  }
}

export const startOf = (span: Span): number => span.start ?? 0;
export const endOf = (span: Span): number => span.end ?? 0;
export const between = (left: Span, right: Span): Span => ({ start: endOf(left), end: startOf(right) });
export const contains = (outer: Span, inner: Span): boolean =>
  startOf(outer) <= startOf(inner) && endOf(inner) <= endOf(outer);

export function lineAt(text: string, offset: number): number {
  const before = text.slice(0, offset);
  let line = 1;
  for (let at = before.indexOf('\n'); at >= 0; at = before.indexOf('\n', at + 1)) line++;
  return line;
}

/** Of spans in the order of their starts, how many start before an offset. */
export function countBefore(ordered: readonly Span[], offset: number): number {
  let [low, high] = [0, ordered.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startOf(ordered[middle] ?? {}) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Of spans in the order of their starts, those that start from one offset to another, both included. */
export const startingIn = <Item extends Span>(ordered: readonly Item[], from: number, to: number): Item[] =>
  ordered.slice(countBefore(ordered, from), countBefore(ordered, to + 1));

/** Builds `Code` from a template: code`z.object(${shape})`. */
export function code(strings: TemplateStringsArray, ...parts: Code[]): Code {
  return strings.flatMap((text, index) => [text, parts[index] ?? '']);
}

export function join(parts: readonly Code[], separator: string): Code {
  return parts.flatMap((part, index) => (index === 0 ? [part] : [separator, part]));
}

function flatten(value: Code): (string | Span)[] {
  return typeof value !== 'string' && Symbol.iterator in value ? value.flatMap(flatten) : [value];
}

/** Whether an edit changes white space alone. */
export const isLayout = (text: string, span: Span, replacement: Code): boolean =>
  [text.slice(startOf(span), endOf(span)), ...flatten(replacement)].every(
    (part) => typeof part === 'string' && !part.trim(),
  );

/** Range edits over one text. They nest, so their order does not matter, and every other byte stays. */
export class Edits {
  /** By what each does, so that one that is made twice counts once. */
  readonly #edits = new Map<string, Edit>();

  constructor(readonly original: string) {}

  get size(): number {
    return this.#edits.size;
  }

  /** A line break in new text is written `\n` and takes the file's line end. */
  replace(span: Span, replacement: Code): void {
    const [start, end, parts] = [startOf(span), endOf(span), flatten(replacement)];
    const wraps = parts.some((part) => typeof part !== 'string' && contains(part, span));
    const key = `${start}:${end} ${parts.map(keyOfPart).join('')}`;
    if (!this.#edits.has(key)) this.#edits.set(key, { start, end, parts, wraps });
  }

  /** For a place between nodes. To attach text to a node that may move, `replace` the node with itself and the text. */
  insert(offset: number, text: Code): void {
    this.replace({ start: offset, end: offset }, text);
  }

  render(): Rendered {
    const { original } = this;
    const eol = lineEndOf(original);
    const pending = new Set([...this.#edits.values()].sort(outermostFirst));
    const ordered = [...pending];
    const copies: Placement[] = [];
    const replacements: Placement[] = [];
    let text = '';

    const copy = (start: number, end: number): void => {
      copies.push({ start, end, at: text.length });
      text += original.slice(start, end);
    };
    const apply = (edit: Edit): void => {
      replacements.push({ start: edit.start, end: edit.end, at: text.length });
      pending.delete(edit);
      for (const part of edit.parts) {
        if (typeof part === 'string') text += part.replace(/\r?\n/g, eol);
        else write(startOf(part), endOf(part), false);
      }
      pending.add(edit);
    };
    const write = (start: number, end: number, whole: boolean): void => {
      let cursor = start;
      let last: Edit | undefined;
      for (const edit of startingIn(ordered, start, end)) {
        if (edit.end > end || !pending.has(edit)) continue;
        if (!whole && edit.start === edit.end && (edit.start === start || edit.end === end)) continue;
        if (edit.start < cursor) {
          const rival = last && !last.wraps && last.start === edit.start && last.end === edit.end;
          if (rival || edit.end > cursor) throw new EditConflict(edit.start);
          continue;
        }
        copy(cursor, edit.start);
        apply(edit);
        [cursor, last] = [edit.end, edit];
      }
      copy(cursor, end);
    };
    write(0, original.length, true);

    const holding = (offset: number) => (place: Placement) => place.start <= offset && offset < place.end;
    return {
      text,
      keeps: (offset) => copies.some(holding(offset)),
      lineOf(offset) {
        const kept = copies.find(holding(offset));
        return lineAt(text, kept ? kept.at + offset - kept.start : (replacements.findLast(holding(offset))?.at ?? 0));
      },
    };
  }
}

function outermostFirst(a: Edit, b: Edit): number {
  const inserts = (edit: Edit): number => Number(edit.start === edit.end);
  return a.start - b.start || inserts(b) - inserts(a) || b.end - a.end || Number(b.wraps) - Number(a.wraps);
}

const keyOfPart = (part: string | Span): string => (typeof part === 'string' ? part : `\0${part.start}:${part.end}`);

function lineEndOf(text: string): string {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/\r\n/g) * 2 > count(/\n/g) ? '\r\n' : '\n';
}
