export type Shape = 'url' | 'email' | 'number' | 'boolean' | 'json' | 'uuid' | 'folder' | 'file';

/** What one place says of a variable or an argument. It is a guess from text, which only a start can confirm. */
export interface Hint {
  readonly name: string;
  /** True where it is said to be needed, false where it has a default or is called optional. */
  readonly required?: boolean;
  readonly shape?: Shape;
  readonly choices?: readonly string[];
  readonly example?: string;
  readonly prefix?: string;
  /** The least length of a text, or the least number. */
  readonly least?: number;
}

const SHAPE_WORDS: readonly (readonly [RegExp, Shape])[] = [
  [/\b(?:url|uri)\b/i, 'url'],
  [/\be-?mail\b/i, 'email'],
  [/\b(?:uuid|guid)\b/i, 'uuid'],
  [/\b(?:num|number|numeric|int|integer|port|parseInt|parseFloat)\b/i, 'number'],
  [/\b(?:bool|boolean|stringbool)\b/i, 'boolean'],
  [/\bjson\b(?! file)/i, 'json'],
  [/\b(?:folder|director(?:y|ies))\b/i, 'folder'],
];

/** The shape that a schema's methods, or the words of a message, ask for. */
export function shapeIn(text: string): Shape | undefined {
  return SHAPE_WORDS.find(([words]) => words.test(text))?.[1];
}

/** One hint a name. Of two that say the same kind of thing, the earlier counts. */
export function merged(hints: readonly Hint[]): Hint[] {
  const byName = new Map<string, Hint>();
  for (const hint of hints) {
    const said = Object.entries(byName.get(hint.name) ?? {}).filter(([, value]) => value !== undefined);
    byName.set(hint.name, { ...hint, ...Object.fromEntries(said) });
  }
  return [...byName.values()];
}

export function quotedWords(text: string): string[] {
  return [...text.matchAll(/["'`]([\w.:/-]{1,60})["'`]/g)].map(([, word = '']) => word);
}
