export type JsonObject = Readonly<Record<string, unknown>>;

export function withoutBom(text: string): string {
  return text.replace(/^\uFEFF/, '');
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The object at a path of keys; an empty one when anything on the way is missing or of another type. */
export function objectAt(value: unknown, ...keys: readonly string[]): JsonObject {
  const found = keys.reduce((at, key) => (isObject(at) && Object.hasOwn(at, key) ? at[key] : undefined), value);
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
