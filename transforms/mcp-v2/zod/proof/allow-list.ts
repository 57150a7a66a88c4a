import { type Arguments, canBeField, type Fields, isOpenInteger, type Model, type Sort } from './model.js';

// The constructs that zod 3 under v1 and zod 4 under v2 treat alike. The differential test builds its schemas from
// this table and runs them on both, so an entry that is wrong, alone or on top of another, fails there.

export interface Construct {
  readonly name: string;
  /** The kinds of schema that it is a method of. Empty for one of zod's own functions. */
  readonly on: readonly Model['kind'][];
  readonly takes: readonly Sort[];
  /** What it makes of a schema, or `false` where the majors part on this one or on these arguments. */
  gives(receiver: Model, ...values: Arguments[Sort][]): Model | false;
}

type Values<Sorts extends readonly Sort[]> = { [Index in keyof Sorts]: Arguments[Sorts[Index]] };

function method<const Sorts extends readonly Sort[]>(
  on: Construct['on'],
  names: string,
  takes: Sorts,
  gives: (receiver: Model, ...values: Values<Sorts>) => Model | false,
): Construct[];
function method(on: Construct['on'], names: string, takes: readonly Sort[], gives: Construct['gives']): Construct[] {
  return names.split(' ').map((name) => ({ name, on, takes, gives }));
}

const maker = <const Sorts extends readonly Sort[]>(
  names: string,
  takes: Sorts,
  gives: (...values: Values<Sorts>) => Model | false,
): Construct[] => method([], names, takes, (_, ...values) => gives(...values));

export const NOTHING = (): boolean => false;
const EVERY_KIND = [
  'string',
  'number',
  'boolean',
  'null',
  'choice',
  'array',
  'object',
  'record',
  'union',
  'any',
  'wrapper',
] as const;

const primitive = (kind: 'string' | 'number' | 'boolean'): Construct[] =>
  maker(kind, ['options'], () => ({ kind, fits: (value) => typeof value === kind }));

const narrowed = (model: Model, holds: (value: unknown) => boolean): Model => ({
  ...model,
  fits: (value) => model.fits(value) && holds(value),
});

const lengthOf = (value: unknown): number => (typeof value === 'string' || Array.isArray(value) ? value.length : 0);

function bound(
  model: Model,
  end: 'hasMin' | 'hasMax',
  limit: number,
  holds: (value: number) => boolean,
): Model | false {
  const bounded = { ...narrowed(model, (value) => holds(Number(value))), [end]: true };
  // Each major has its own way to advertise two bounds at one end.
  return !model[end] && Math.abs(limit) <= Number.MAX_SAFE_INTEGER && bounded;
}

const isItem = (model: Model): boolean => !isOpenInteger(model) && !model.optional && !model.defaulted;

function arrayOf(item: Model): Model | false {
  const fits = (value: unknown): boolean => Array.isArray(value) && value.every(item.fits);
  // zod 3 advertised no `items` at all for `z.any()`, so not their description either.
  return isItem(item) && !(item.kind === 'any' && item.described) && { kind: 'array', fits, inputOnly: item.inputOnly };
}

/**
 * zod 4 takes only a plain object for a record, and a handler may return an instance of a class. It also passes over a
 * `__proto__` key, whose value zod 3 checked, so the values must be free.
 */
const recordOf = (item: Model): Model | false =>
  item.kind === 'any' && { kind: 'record', fits: NOTHING, inputOnly: true };

export function objectOf(fields: Fields): Model | false {
  const models = [...fields.values()];
  const inputOnly = models.some((field) => field.inputOnly);
  // zod 3 takes an inherited member, such as `constructor`, for the value of a key that was left out.
  const inherited = [...fields.keys()].some((key) => key in Object.prototype);
  return !inherited && models.every(canBeField) && { kind: 'object', fits: NOTHING, fields, inputOnly };
}

/** zod 4 drops an object's description when it is reshaped. */
const reshaped = (model: Model, change: (fields: [string, Model][]) => [string, Model][]): Model | false =>
  !model.described && objectOf(new Map(change([...(model.fields ?? [])])));

/** Under `.optional()`, zod 4 fills in a default that zod 3 left out. */
const optional = (model: Model): Model | false =>
  !isOpenInteger(model) && !model.defaulted && { ...model, kind: 'wrapper', optional: true, fields: undefined };

/** zod 4 leaves a description on the branch that is not `null`. */
function nullable(model: Model): Model | false {
  const fits = (value: unknown): boolean => value === null || model.fits(value);
  return (
    canBeField(model) && !model.described && !model.defaulted && { ...model, kind: 'wrapper', fits, fields: undefined }
  );
}

function nullish(model: Model): Model | false {
  const inner = nullable(model);
  return inner && optional(inner);
}

/** zod 3 parsed a default, and zod 4 returns it unchecked. In an output schema zod 4 advertises its key as required. */
const withDefault = (model: Model, value: unknown): Model | false =>
  !isOpenInteger(model) &&
  model.fits(value) && { ...model, kind: 'wrapper', defaulted: true, inputOnly: true, fields: undefined };

function partial(model: Model): Model | false {
  const safe = [...(model.fields?.values() ?? [])].every(optional);
  return safe && reshaped(model, (fields) => fields.map(([key, field]) => [key, optional(field) || field]));
}

function union(members: readonly Model[]): Model | false {
  // zod 3 merges literals and enums into one list.
  const plain = members.every(
    (member) => isItem(member) && !['choice', 'any', 'wrapper', 'union'].includes(member.kind),
  );
  const inputOnly = members.some((member) => member.inputOnly || member.kind === 'object');
  // It also drops the descriptions of members that it merges into one list of types.
  return (
    plain &&
    members.length > 1 &&
    !members.some(({ described }) => described) && { kind: 'union', fits: NOTHING, inputOnly }
  );
}

/** zod 4 keeps an enum's values as an object's keys, which puts those that look like integers first. */
function choice(values: readonly string[]): Model | false {
  const plain = values.length > 0 && values.every((value) => !/^(\d+|__proto__)$/.test(value));
  return (
    plain &&
    new Set(values).size === values.length && { kind: 'choice', fits: (value) => values.some((one) => one === value) }
  );
}

const has = (model: Model, keys: readonly string[]): boolean => keys.every((key) => model.fields?.has(key));

export const ALLOW_LIST: readonly Construct[] = [
  primitive('string'),
  primitive('number'),
  primitive('boolean'),
  maker('null', [], () => ({ kind: 'null', fits: (value) => value === null })),
  maker('any unknown', [], () => ({ kind: 'any', fits: NOTHING })),
  maker(
    'literal',
    ['constant'],
    (only) => typeof only !== 'object' && { kind: 'choice', fits: (value) => value === only },
  ),
  maker('enum', ['strings'], choice),
  maker('array', ['schema'], arrayOf),
  maker('record', ['schema'], recordOf),
  maker('record', ['schema', 'schema'], (key, item) => key.kind === 'string' && key.fits('') && recordOf(item)),
  maker('object', ['shape'], objectOf),
  maker('union', ['schemas'], union),
  maker('optional', ['schema'], (model) => !model.described && optional(model)),

  // zod 4 counts a string's code points and zod 3 its UTF-16 units, which agree only on whether it is empty.
  method(
    ['string'],
    'min',
    ['number', 'message'],
    (model, limit) => limit === 1 && narrowed(model, (value) => value !== ''),
  ),
  method(['string'], 'nonempty', ['message'], (model) => narrowed(model, (value) => value !== '')),
  // A repository's pattern is never run here, so no default fits.
  method(['string'], 'regex', ['pattern', 'message'], (model) => narrowed(model, NOTHING)),
  method(['string'], 'trim toLowerCase toUpperCase', [], (model) => narrowed(model, NOTHING)),

  method(['number'], 'int', ['message'], (model) => ({ ...narrowed(model, Number.isInteger), integer: true })),
  method(['number'], 'min gte', ['number', 'message'], (model, limit) =>
    bound(model, 'hasMin', limit, (value) => value >= limit),
  ),
  method(['number'], 'gt', ['number', 'message'], (model, limit) =>
    bound(model, 'hasMin', limit, (value) => value > limit),
  ),
  method(['number'], 'max lte', ['number', 'message'], (model, limit) =>
    bound(model, 'hasMax', limit, (value) => value <= limit),
  ),
  method(['number'], 'lt', ['number', 'message'], (model, limit) =>
    bound(model, 'hasMax', limit, (value) => value < limit),
  ),
  method(['number'], 'positive', ['message'], (model) => bound(model, 'hasMin', 0, (value) => value > 0)),
  method(['number'], 'nonnegative', ['message'], (model) => bound(model, 'hasMin', 0, (value) => value >= 0)),

  // A second bound replaces the first in zod 3, and adds to it in zod 4.
  method(
    ['array'],
    'min',
    ['number', 'message'],
    (model, limit) => !model.hasMin && { ...narrowed(model, (value) => lengthOf(value) >= limit), hasMin: true },
  ),
  method(
    ['array'],
    'max',
    ['number', 'message'],
    (model, limit) => !model.hasMax && { ...narrowed(model, (value) => lengthOf(value) <= limit), hasMax: true },
  ),

  method(['object'], 'strict passthrough', [], (model) => reshaped(model, (fields) => fields)),
  method(['object'], 'extend', ['shape'], (model, more) => reshaped(model, (fields) => [...fields, ...more])),
  method(
    ['object'],
    'pick',
    ['mask'],
    (model, keys) => has(model, keys) && reshaped(model, (fields) => fields.filter(([key]) => keys.includes(key))),
  ),
  method(
    ['object'],
    'omit',
    ['mask'],
    (model, keys) => has(model, keys) && reshaped(model, (fields) => fields.filter(([key]) => !keys.includes(key))),
  ),
  method(['object'], 'partial', [], partial),

  method(EVERY_KIND, 'describe', ['text'], (model) => ({ ...model, described: true })),
  method(EVERY_KIND, 'optional', [], optional),
  method(EVERY_KIND, 'nullable', [], nullable),
  method(EVERY_KIND, 'nullish', [], nullish),
  method(EVERY_KIND, 'default', ['constant'], withDefault),
  method(EVERY_KIND, 'array', [], arrayOf),
].flat();
