import { V1 } from '../../mcp/targets.js';

/** The old name at one place in a text, with what stands around it. */
export interface Mention {
  readonly path: string;
  readonly text: string;
  readonly start: number;
  /** Just past `sdk`. */
  readonly end: number;
  /** The rest of its line, on either side. */
  readonly before: string;
  readonly after: string;
}

export function mentionAt(path: string, text: string, start: number): Mention {
  const end = text.indexOf('sdk', start) + 'sdk'.length;
  const before = text.slice(text.lastIndexOf('\n', start) + 1, start);
  return { path, text, start, end, before, after: /.*/y.exec(text.slice(end, end + 400))?.[0] ?? '' };
}

/** Whether the name is written as it is, and not escaped for a pattern. */
export const isPlain = ({ text, start, end }: Mention): boolean => text.slice(start, end) === V1;

/** What comes shortly before: the keys and calls that tell what a list is for. */
export const leadUpTo = ({ text, start }: Mention): string => text.slice(Math.max(0, start - 1500), start);

/** The bracket that is open at an offset, and the key or the call that it belongs to. */
export function enclosing(text: string, offset: number): { bracket: string; key: string; offset: number } {
  let depth = 0;
  for (let at = offset - 1; at >= Math.max(0, offset - 5000); at--) {
    const char = text.charAt(at);
    if (')]}'.includes(char)) depth++;
    else if ('([{'.includes(char) && depth-- === 0)
      return {
        bracket: char,
        offset: at,
        key: /([\w$-]+)[^\w$\n]*$/.exec(text.slice(Math.max(0, at - 80), at))?.[1] ?? '',
      };
  }
  return { bracket: '', key: '', offset: 0 };
}
