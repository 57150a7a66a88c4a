import { canonical, fields, items, type Json } from './json.js';

/** A recursive schema is unrolled this far, however its `$ref`s are spelt. */
const DEPTH = 6;
const MOST_STEPS = 20_000;
const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'minLength', 'maxLength'];
const COUNTS = ['minItems', 'maxItems'];

/**
 * What a JSON Schema tells a caller, in words that are the same in every dialect and from every generator. Only what
 * a schema states is a fact, so one that states more (zod 4 adds bounds and patterns) has lost nothing. `onPlace` is
 * shown the schemas of each place.
 */
export function schemaFacts(
  root: unknown,
  name: string,
  direction: 'input' | 'output',
  onPlace?: (at: string, nodes: readonly Json[]) => void,
): Map<string, string> {
  const facts = new Map<string, string>();
  let steps = 0;

  /** A schema with its references followed and its unions spread out, outermost first. */
  function parts(schema: unknown, hops = 0, isOption = false): { node: Json; isOption: boolean }[] {
    if (hops > 16 || ++steps > MOST_STEPS) return [];
    const node = fields(schema);
    const options = [...items(node.anyOf), ...items(node.oneOf)];
    const same = [...(typeof node.$ref === 'string' ? [resolve(root, node.$ref)] : []), ...items(node.allOf)];
    return [
      { node, isOption },
      ...same.flatMap((inner) => parts(inner, hops + 1, isOption)),
      ...options.flatMap((inner) => parts(inner, hops + 1, true)),
    ];
  }

  function visit(schema: unknown, at: string, depth: number): void {
    const state = (key: string, value = ''): void => {
      if (!facts.has(`${at}: ${key}`)) facts.set(`${at}: ${key}`, value);
    };
    const all = parts(schema);
    onPlace?.(
      at,
      all.map(({ node }) => node),
    );
    const options = all.filter(({ node, isOption }) => isOption && (node.properties || node.items));
    for (const part of all) {
      const { node } = part;
      if (typeof node.description === 'string' && node.description) state('description', node.description);
      if (node.default !== undefined) state('default', canonical(node.default));
      if (typeof node.format === 'string') state(`format ${node.format}`);
      const values = [...items(node.enum), ...('const' in node ? [node.const] : [])];
      const types = [node.type ?? [], node.nullable === true ? 'null' : []].flat();
      for (const value of values) state(value === null ? 'type null' : `value ${canonical(value)}`);
      if (values.length === 0) for (const type of types) state(`type ${type}`);
      const tuple = items(node.prefixItems ?? node.items);
      for (const bound of tuple.length > 0 ? BOUNDS : [...BOUNDS, ...COUNTS]) {
        if (typeof node[bound] === 'number' && !isImplied(node, bound)) state(`${bound} ${node[bound]}`);
      }
      if (depth >= DEPTH) continue;

      const here = options.length > 1 && options.includes(part) ? `${at}: option ${options.indexOf(part) + 1}` : at;
      for (const [key, inner] of Object.entries(fields(node.properties))) {
        const field = `${here}: field ${key}`;
        facts.set(field, '');
        const isRequired = items(node.required).includes(key);
        // A caller may rely on leaving an input out, and on getting an output.
        if (direction === 'input' && !isRequired) facts.set(`${field}: optional`, '');
        if (direction === 'output' && isRequired) facts.set(`${field}: required`, '');
        visit(inner, field, depth + 1);
      }
      // The values of a record.
      if (node.additionalProperties && !node.properties) visit(node.additionalProperties, `${here}: values`, depth + 1);
      for (const [index, inner] of tuple.entries()) visit(inner, `${here}: item ${index + 1}`, depth + 1);
      if (tuple.length === 0 && node.items) visit(node.items, `${here}: items`, depth + 1);
    }
  }

  visit(root, name, 0);
  return facts;
}

/** Generators differ in whether they write a bound that says nothing. */
function isImplied(node: Json, bound: string): boolean {
  const value = Number(node[bound]);
  if (bound === 'minimum') return Number(node.exclusiveMinimum) >= value;
  if (bound === 'maximum') return Number(node.exclusiveMaximum) <= value;
  if (bound === 'exclusiveMinimum') return Number(node.minimum) > value;
  if (bound === 'exclusiveMaximum') return Number(node.maximum) < value;
  return (bound === 'minLength' || bound === 'minItems') && value === 0;
}

export function resolve(root: unknown, reference: string): unknown {
  const keys = reference
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  return keys.reduce((at, key) => (Array.isArray(at) ? at[Number(key)] : fields(at)[key]), root);
}
