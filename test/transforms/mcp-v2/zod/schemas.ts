import fc from 'fast-check';
import { ALLOW_LIST, type Construct, NOTHING } from '../../../../transforms/mcp-v2/zod/proof/allow-list.js';
import { type Arguments, canBeField, type Model, type Sort } from '../../../../transforms/mcp-v2/zod/proof/model.js';

// Schemas made from the allow-list alone, as source text, each with the JSON values to try on it.

export interface Schema {
  readonly text: string;
  readonly model: Model;
  readonly values: readonly unknown[];
  readonly uses: readonly Construct[];
}

interface Argument {
  readonly text: string;
  readonly value: Arguments[Sort];
  readonly values?: readonly unknown[];
  readonly uses?: readonly Construct[];
}

const NUMBERS = [0, 1, -1, 2, 3, 1.5, -7, 10, 11, 2 ** 53, -(2 ** 53) - 2, 1e300];
const STRINGS = ['', 'a', 'b', 'ab', ' A ', ' ', '😀', 'a😀', '1', 'a\n', 'İ'];
const OBJECTS = ['{}', '{"a":1}', '{"x":"a"}', '{"constructor":"a"}', '{"__proto__":{"a":1}}'].map((text) =>
  JSON.parse(text),
);
const ANY_VALUES = [undefined, null, true, false, ...NUMBERS, ...STRINGS, [], ['a'], [1], [null], ...OBJECTS];

export function schemasFrom(seed: number, count: number): Schema[] {
  const dice = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 })[0];
  const pick = <Item>(items: readonly Item[]): Item => items[dice?.next().value % items.length] as Item;
  const written = (...values: unknown[]): Argument => {
    const value = pick(values);
    return { text: JSON.stringify(value), value };
  };
  const opaque = (...texts: string[]): Argument => ({ text: pick(texts), value: null });
  const likely = ({ values }: Schema): unknown[] => values.slice(0, 12);

  function argument(sort: Sort, depth: number): Argument {
    const some = (): Schema[] => Array.from({ length: pick([1, 2, 2, 3]) }, () => schema(depth + 1));
    if (sort === 'text') return opaque("'about'", "'more'");
    if (sort === 'message') return opaque('', '', "'OWN'", "{ message: 'OWN' }");
    if (sort === 'options') return opaque('', '', '', "{ required_error: 'OWN' }", "{ invalid_type_error: 'OWN' }");
    if (sort === 'pattern') return opaque('/^a/', '/B$/i', '/^.$/u', '/a/g');
    if (sort === 'number') return written(0, 1, 1, 2, -1, 1.5, 10, 2 ** 53);
    if (sort === 'constant') return written('', 'a', 0, 1, 1.5, -1, 11, true, false, null, [], ['a'], [1]);
    if (sort === 'strings') return written(['a'], ['b', 'a'], ['', '😀'], ['2', '1'], ['a', 'a']);
    if (sort === 'mask')
      return pick([
        { text: '{ a: true }', value: ['a'] },
        { text: '{ b: true }', value: ['b'] },
      ]);
    if (sort === 'schema') {
      const item = schema(depth + 1);
      const values = likely(item).flatMap((value) => [value, [value], [value, value, value], { a: value }]);
      return { text: item.text, value: item.model, values, uses: item.uses };
    }
    const parts = some();
    const uses = parts.flatMap((part) => part.uses);
    if (sort === 'schemas')
      return {
        text: `[${parts.map(({ text }) => text).join(', ')}]`,
        value: parts.map(({ model }) => model),
        values: parts.flatMap(likely),
        uses,
      };
    const keys = pick([
      ['a', 'b', 'c'],
      ['b', 'description', 'a'],
      ['a', 'constructor', 'b'],
    ]);
    const fields = parts.map((part, index) => [keys[index] ?? '', part] as const);
    const values = Array.from({ length: 24 }, (_, index) => ({
      ...Object.fromEntries(fields.map(([key, part]) => [key, pick(likely(part))])),
      ...(index % 3 === 0 && pick(OBJECTS)),
    }));
    return {
      text: `{ ${fields.map(([key, { text }]) => `${key}: ${text}`).join(', ')} }`,
      value: new Map(fields.map(([key, { model }]) => [key, model])),
      values,
      uses,
    };
  }

  function apply(construct: Construct, base: Schema, depth: number): Schema | undefined {
    const given = construct.takes.map((sort) => argument(sort, depth));
    const model = construct.gives(base.model, ...given.map(({ value }) => value));
    if (!model) return undefined;
    const inArrays = construct.name === 'array' ? likely(base).map((value) => [value]) : [];
    const values = [...inArrays, ...given.flatMap((one) => one.values ?? []), ...base.values];
    return {
      text: `${base.text}.${construct.name}(${given.flatMap(({ text }) => text || []).join(', ')})`,
      model,
      // What it is sure to accept comes first, so that the schemas around it are often given valid parts.
      values: [...new Set([...values.filter(model.fits).slice(0, 8), ...values])],
      uses: [...base.uses, construct, ...given.flatMap((one) => one.uses ?? [])],
    };
  }

  function schema(depth: number): Schema {
    const nests = ({ takes }: Construct): boolean => takes.some((sort) => /^(schema|shape)/.test(sort));
    const usable = ALLOW_LIST.filter((construct) => depth < 2 || !nests(construct));
    const makers = usable.filter(({ on }) => on.length === 0);
    const zod: Schema = { text: 'z', model: { kind: 'any', fits: NOTHING }, values: ANY_VALUES, uses: [] };
    let made: Schema | undefined;
    // The kinds with the most methods are drawn most.
    while (!made)
      made = apply(
        pick([
          ...makers,
          ...makers.filter(({ name }) => /^(string|number|object)$/.test(name)).flatMap((one) => [one, one, one]),
        ]),
        zod,
        depth,
      );
    for (let left = pick([0, 1, 2, 3, 4, 5]); left > 0; left--) {
      const { kind } = made.model;
      const methods = usable.filter(({ on }) => on.includes(kind));
      const own = methods.filter(({ on }) => on.length === 1);
      made = apply(pick([...methods, ...own, ...own]), made, depth) ?? made;
    }
    return made;
  }

  const schemas = new Map<string, Schema>();
  while (schemas.size < count) {
    const made = schema(0);
    const wanted = ALLOW_LIST[schemas.size];
    if (canBeField(made.model) && (!wanted || made.uses.includes(wanted))) schemas.set(made.text, made);
  }
  return [...schemas.values()];
}
