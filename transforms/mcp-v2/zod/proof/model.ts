/** All that the allow-list needs to know about a schema, to tell whether the next construct is safe on it. */
export interface Model {
  /** Which methods it has. A `wrapper` is optional, nullable or has a default. */
  readonly kind:
    | 'string'
    | 'number'
    | 'boolean'
    | 'null'
    | 'choice'
    | 'array'
    | 'object'
    | 'record'
    | 'union'
    | 'any'
    | 'wrapper';
  /** True only of a value that it is sure to accept and to leave as it is. */
  readonly fits: (value: unknown) => boolean;
  readonly integer?: boolean;
  readonly hasMin?: boolean;
  readonly hasMax?: boolean;
  readonly optional?: boolean;
  readonly defaulted?: boolean;
  readonly described?: boolean;
  /** It, or a part of it, is the same only for JSON that a caller sends, and not for what a handler returns. */
  readonly inputOnly?: boolean;
  readonly fields?: Fields;
}

export type Fields = ReadonlyMap<string, Model>;

/** The value of each sort of argument. */
export interface Arguments {
  /** Any expression: it only ends up in a description. */
  readonly text: null;
  /** A check's own message, which may be left out. */
  readonly message: null;
  /** zod 3's messages for a type, which may be left out. */
  readonly options: null;
  readonly number: number;
  readonly pattern: null;
  readonly constant: unknown;
  readonly strings: readonly string[];
  readonly mask: readonly string[];
  readonly schema: Model;
  readonly schemas: readonly Model[];
  readonly shape: Fields;
}

export type Sort = keyof Arguments;

export const MAY_BE_LEFT_OUT: readonly Sort[] = ['message', 'options'];

/** zod 4 refuses integers past 2^53, so one with an open end is not the same until it is bounded. */
export const isOpenInteger = ({ integer, hasMin, hasMax }: Model): boolean => Boolean(integer && !(hasMin && hasMax));

/** A key of `z.any()` may be left out in zod 3 only. */
export const canBeField = (model: Model): boolean => !isOpenInteger(model) && model.kind !== 'any';
