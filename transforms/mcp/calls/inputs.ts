import { generateSync } from 'json-schema-faker';
import { canonical, fields, items, type Json } from '../wire/json.js';
import { FORMATS } from '../wire/strings.js';
import { inTime } from '../wire/time-limit.js';
import { type Tidy, tidied } from './tidy-schema.js';

const MOST_INPUTS = 60;
const MOST_OPTIONS = 4;
const EXTRA = { sdkshiftExtra: 'x' };
const formats = Object.fromEntries([...FORMATS].map(([name, [plain = '']]) => [name, () => plain]));

/**
 * Inputs for a tool, the same each time: a full one, a minimal one and one with an extra key, and then those that vary
 * one field, of which many are invalid.
 */
export function inputsFor(inputSchema: unknown, seed: number): Json[] {
  const inputs = inTime(() => {
    const schema = tidied(inputSchema);
    const forms = (schema.anyOf ?? [schema]).slice(0, MOST_OPTIONS);
    return inTurn(forms.map((form) => [sample(form, seed), ...variantsOf(form, seed)])).slice(0, 2 * MOST_INPUTS);
  });
  const objects = (inputs ?? [{}]).map(fields);
  return [...new Map(objects.map((input) => [canonical(input), input])).values()].slice(0, MOST_INPUTS);
}

/** The first of each list, then the second of each, so that a limit takes evenly from all. */
export function inTurn<T>(lists: readonly (readonly T[])[]): T[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, index) => lists.flatMap((list) => list.slice(index, index + 1))).flat();
}

/** A valid value. It is kept small, as a handler may well loop or wait as often as a number says. */
function sample(schema: Tidy, seed: number, withOptionals = true): unknown {
  const inner = (each: Tidy, index: number): unknown => sample(each, seed + index + 1, withOptionals);
  const { anyOf: [option] = [], enum: values, properties, required = [], prefixItems, items: item } = schema;
  if (option) return sample(option, seed, withOptionals);
  if (values) return values[0];
  if (properties) {
    const entries = Object.entries(properties).map(([key, each], index) => ({ key, each, index }));
    const wanted = entries.filter(({ key }) => withOptionals || required.includes(key));
    return Object.fromEntries(wanted.map(({ key, each, index }) => [key, inner(each, index)]));
  }
  if (prefixItems) return prefixItems.map(inner);
  if (item) return listOf(item, Math.min(Number(schema.minItems) || 1, Number(schema.maxItems ?? Infinity)), seed);
  try {
    return generateSync(narrowed(schema), { seed, formats, failOnInvalidTypes: false });
  } catch {
    return 'a';
  }
}

function listOf(item: Tidy, length: number, seed: number): unknown[] {
  return Array.from({ length }, (_, index) => sample(item, seed + index));
}

function narrowed(schema: Tidy): Json {
  if (schema.type === 'string') {
    if (schema.pattern && FORMATS.has(String(schema.format))) return { type: 'string', format: schema.format };
    if (schema.pattern || FORMATS.has(String(schema.format))) return schema;
    const length = Math.min(Math.max(6, Number(schema.minLength ?? 0)), Number(schema.maxLength ?? Infinity));
    return { type: 'string', pattern: `^[a-z]{${length}}$` };
  }
  if (schema.type !== 'number' && schema.type !== 'integer') return schema;
  const low = Number(schema.minimum ?? schema.exclusiveMinimum ?? -Infinity);
  const high = Number(schema.maximum ?? schema.exclusiveMaximum ?? Infinity);
  const minimum = Math.max(Math.floor(low) + 1, Math.min(1, Math.ceil(high) - 3));
  return schema.multipleOf || minimum + 2 >= high ? schema : { type: 'integer', minimum, maximum: minimum + 2 };
}

/** Other values for the place of a sample. Undefined leaves the place out. */
function variantsOf(schema: Tidy, seed: number): unknown[] {
  const { anyOf, enum: values, properties, prefixItems, items: item, type } = schema;
  const options = anyOf?.slice(0, MOST_OPTIONS);
  if (options) return inTurn(options.map((option) => [sample(option, seed), ...variantsOf(option, seed)]));
  if (values) return ['unlisted', ...values.slice(1, MOST_OPTIONS)];
  const valid = sample(schema, seed);
  if (properties) {
    const minimal = fields(sample(schema, seed, false));
    const byField = Object.entries(properties).map(([key, inner], index) => [
      { ...fields(valid), [key]: undefined },
      ...[...variantsOf(inner, seed + index + 1), null].map((value) => ({ ...minimal, [key]: value })),
    ]);
    return [minimal, { ...fields(valid), ...EXTRA }, {}, ...inTurn(byField).slice(0, MOST_INPUTS)];
  }
  const list = items(valid);
  if (prefixItems) return [list.slice(0, -1), [...list, 1], 'a'];
  if (item) {
    const first = variantsOf(item, seed).map((value) => [value, ...list.slice(1)]);
    return inTurn<unknown>([[[], ...sizesAround(schema, 'Items').map((size) => listOf(item, size, seed)), 'a'], first]);
  }
  if (type === 'boolean') return [!valid, 'false'];
  if (type === 'string') {
    const edges = FORMATS.get(String(schema.format))?.slice(1) ?? [];
    return ['', ...edges, ...sizesAround(schema, 'Length').map((size) => 'a'.repeat(size)), ' Mixed Case ', 7];
  }
  const bounds = [schema.minimum, schema.exclusiveMinimum, schema.maximum, schema.exclusiveMaximum];
  const edges = bounds.flatMap((bound) => (typeof bound === 'number' ? [bound, bound - 1, bound + 1] : []));
  return [0, ...edges, 1.5, '2', -1];
}

function sizesAround(schema: Tidy, measure: 'Items' | 'Length'): number[] {
  const [least, most] = [Number(schema[`min${measure}`]), Number(schema[`max${measure}`])];
  return [least, least - 1, most, most + 1].filter((size) => size > 0);
}
