import type { Difference } from '../../kit/wire.js';
import { fields, items, type Json } from './json.js';
import type { Listed } from './listing.js';
import { schemaFacts } from './schema-facts.js';
import { FORMATS, textFor } from './strings.js';
import { inTime } from './time-limit.js';

const SEEDS = [1, 2, 3, 4, 5, 6];

/**
 * Where a tool's `pattern` or `additionalProperties` now lets callers send something else. Generators spell both in
 * their own ways, so a change counts only with an input on which the two schemas part.
 */
export function changedLimits(before: Listed, after: Listed): Difference[] {
  const schemas = new Map(after.tool.map(({ name, inputSchema }) => [name, inputSchema]));
  return before.tool.flatMap(({ name, inputSchema }) => {
    const now = placesIn(schemas.get(name));
    const [change] = [...placesIn(inputSchema)].flatMap(([at, old]) => {
      const text = changedText(old, now.get(at) ?? []) ?? changedKeys(old, now.get(at) ?? [], at === 'input');
      return text ? `${code(at)} ${text}` : [];
    });
    const subject = `tool ${name}`;
    return change ? { subject, message: `Clients see a change in ${code(subject)}: ${change}.` } : [];
  });
}

/** For each place in an input, the schemas that speak of it. */
function placesIn(schema: unknown): Map<string, readonly Json[]> {
  const places = new Map<string, readonly Json[]>();
  schemaFacts(schema, 'input', 'input', (at, nodes) => places.set(at, [...(places.get(at) ?? []), ...nodes]));
  return places;
}

const code = (text: string): string =>
  `\`${text.slice(0, 200).replace(/[`\s]/g, (letter) => (letter === '`' ? "'" : ' '))}\``;

/** One list for each way to give a text, with all the patterns that it must match. */
function patternsOf(nodes: readonly Json[]): string[][] {
  return nodes
    .filter(({ type }) => [type].flat().includes('string'))
    .map((node) =>
      [node, ...items(node.allOf).map(fields)].flatMap(({ pattern }) => (typeof pattern === 'string' ? pattern : [])),
    );
}

function changedText(before: readonly Json[], after: readonly Json[]): string | undefined {
  const [old, now] = [patternsOf(before), patternsOf(after)];
  if (old.length === 0 || now.length === 0 || String(old) === String(now)) return undefined;
  // One generator writes a format where another writes its pattern, and only a plain value is sure to have that format.
  const formatsOf = (nodes: readonly Json[]): unknown[] =>
    nodes.flatMap(({ format, contentEncoding }) => format ?? contentEncoding ?? []);
  const [oldFormats, newFormats] = [formatsOf(before), formatsOf(after)];
  const samples = (patterns: readonly string[][]): string[] =>
    patterns.flat().flatMap((pattern) => SEEDS.flatMap((seed) => textFor(pattern, seed) ?? []));
  const isFormatted = oldFormats.length > 0 && old.some(({ length }) => length === 0);
  const texts = isFormatted
    ? oldFormats.flatMap((format) => FORMATS.get(String(format))?.slice(0, format === 'uuid' ? undefined : 1) ?? [])
    : [...samples(old), ...samples(now), 'a', '?'];

  const witness = inTime(() => texts.find((text) => allows(old, text) && !allows(now, text)));
  if (witness !== undefined) return `no longer takes ${code(JSON.stringify(witness))}, by its \`pattern\``;
  const gained =
    newFormats.length > 0 ? undefined : inTime(() => texts.find((text) => !allows(old, text) && allows(now, text)));
  return gained === undefined ? undefined : `now takes ${code(JSON.stringify(gained))}, which its \`pattern\` refused`;
}

function allows(ways: readonly string[][], text: string): boolean {
  return ways.some((patterns) =>
    patterns.every((pattern) => new RegExp(pattern, /\\p\{/.test(pattern) ? 'u' : '').test(text)),
  );
}

/**
 * zod 3 advertises `false` for an object that only drops other keys, and zod 4 nothing, so that pair is no change. A
 * strict object that is no longer strict shows in calls.
 */
function changedKeys(before: readonly Json[], after: readonly Json[], isTop: boolean): string | undefined {
  const objects = (nodes: readonly Json[]): Json[] => nodes.filter(({ type }) => type === 'object');
  const [[old, ...otherOld], [now, ...otherNew]] = [objects(before), objects(after)];
  if (!old || !now || otherOld.length + otherNew.length > 0) return undefined;
  // v1 lists an empty object for some schemas that it enforces.
  if (isTop && Object.keys(fields(old.properties)).length === 0 && old.additionalProperties === undefined)
    return undefined;
  const [was, is] = [old.additionalProperties, now.additionalProperties];
  if (was !== false && is === false) return 'no longer takes keys that it does not list';
  return was === false && is ? 'now takes keys that it does not list' : undefined;
}
