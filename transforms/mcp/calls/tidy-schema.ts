import { fields, items, type Json } from '../wire/json.js';
import { resolve } from '../wire/schema-facts.js';

/** A JSON Schema of one dialect, with no references, and small enough to make values from. */
export interface Tidy {
  readonly [keyword: string]: unknown;
  readonly type?: string;
  readonly enum?: unknown[];
  readonly anyOf?: Tidy[];
  readonly properties?: Record<string, Tidy>;
  readonly required?: string[];
  readonly items?: Tidy;
  readonly prefixItems?: Tidy[];
}

const DEPTH = 5;
const MOST_NODES = 2000;
const LARGEST = {
  minLength: 5000,
  maxLength: 5000,
  minItems: 100,
  maxItems: 100,
  minimum: 1e13,
  maximum: 1e13,
  exclusiveMinimum: 1e13,
  exclusiveMaximum: 1e13,
  multipleOf: 1e13,
};
/** The key under which a record gets its one entry. */
const RECORD_KEY = 'key1';

/** Only keywords that are named here reach the generator, so a server cannot have it load or run anything. */
export function tidied(root: unknown): Tidy {
  let nodes = 0;

  /** A schema with its reference followed and its `allOf` folded in. */
  function merged(schema: unknown, hops = 0): Json {
    const { $ref, allOf, ...own } = fields(schema);
    if (hops > DEPTH || ++nodes > MOST_NODES) return {};
    const others = [...(typeof $ref === 'string' ? [resolve(root, $ref)] : []), ...items(allOf)];
    if (others.length === 0) return own;
    const parts = [...others.map((other) => merged(other, hops + 1)), own];
    return Object.assign({}, ...parts, {
      properties: Object.assign({}, ...parts.map(({ properties }) => fields(properties))),
      required: parts.flatMap(({ required }) => items(required)),
    });
  }

  function tidy(schema: unknown, depth: number): Tidy {
    const { anyOf, oneOf, ...node } = merged(schema);
    const values = 'const' in node ? [node.const] : [...items(node.enum)];
    if (values.length > 0) return { enum: values };
    const options = [...items(anyOf), ...items(oneOf), ...items(node.type).map((type) => ({ type }))]
      .map((option) => merged(option))
      .filter((option) => option.type !== 'null' && !option.not);
    const shared = { ...node, type: typeof node.type === 'string' ? node.type : undefined };
    if (options.length > 0 && depth <= DEPTH) {
      const withShared = (option: Json): Json => ({ allOf: [shared, option] });
      return { anyOf: options.map((option) => tidy(withShared(option), depth + 0.5)) };
    }

    const type = shared.type ?? (Object.keys(fields(node.properties)).length > 0 ? 'object' : 'string');
    const bounds = Object.entries(LARGEST).flatMap(([key, largest]) => {
      const bound = node[key];
      return typeof bound === 'number' && Math.abs(bound) <= largest ? [[key, bound]] : [];
    });
    const texts = ['format', 'pattern'].flatMap((key) => (typeof node[key] === 'string' ? [[key, node[key]]] : []));
    return { type, ...Object.fromEntries([...bounds, ...texts]), ...contentOf(type, node, depth) };
  }

  function contentOf(type: string, node: Json, depth: number): Tidy {
    if (depth > DEPTH) return type === 'array' ? { minItems: 0, maxItems: 0 } : {};
    const inner = (schema: unknown): Tidy => tidy(schema, depth + 1);
    if (type === 'array') {
      const tuple = items(node.prefixItems ?? node.items);
      return tuple.length > 0 ? { prefixItems: tuple.map(inner) } : { items: inner(node.items) };
    }
    if (type !== 'object') return {};
    const listed = Object.entries(fields(node.properties));
    const isRecord = listed.length === 0 && depth > 0 && node.additionalProperties !== false;
    const entries = isRecord ? [[RECORD_KEY, node.additionalProperties] as const] : listed;
    return {
      properties: Object.fromEntries(entries.map(([key, schema]) => [key, inner(schema)])),
      required: items(node.required).map(String),
    };
  }

  return tidy(root, 0);
}
