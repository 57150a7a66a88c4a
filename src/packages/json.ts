import { createRequire } from 'node:module';
import type { Tree } from '../../transforms/kit/migration.js';

export type JsonObject = Readonly<Record<string, unknown>>;

export function withoutBom(text: string): string {
  return text.replace(/^\uFEFF/, '');
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path of keys; undefined when anything on the way is missing or no object. */
export function valueAt(value: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((at, key) => (isObject(at) && Object.hasOwn(at, key) ? at[key] : undefined), value);
}

/** The object at a path; an empty one when there is none. */
export function objectAt(value: unknown, ...keys: readonly string[]): JsonObject {
  const found = valueAt(value, ...keys);
  return isObject(found) ? found : {};
}

/** The entries at a path whose values are strings. */
export function stringsAt(value: unknown, ...keys: readonly string[]): Record<string, string> {
  const entries = Object.entries(objectAt(value, ...keys));
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

/** For files that only add detail: one that is missing or broken reads as empty. */
export function parseLeniently(text: string | undefined, parse: (text: string) => unknown = JSON.parse): JsonObject {
  try {
    return objectAt(parse(withoutBom(text ?? '{}')));
  } catch {
    return {};
  }
}

/** A JSON or YAML file of settings; empty when it is missing or broken. */
export function readJsonOrYaml(tree: Tree, file: string): JsonObject {
  const text = tree.read(file);
  if (text === undefined || file.endsWith('.json')) return parseLeniently(text);
  // Required here so that repositories without such a file never load the parser.
  const yaml: typeof import('yaml') = createRequire(import.meta.url)('yaml');
  return parseLeniently(text, (source) => yaml.parse(source, { logLevel: 'error' }));
}
