import { expect, test } from 'vitest';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import { zodToJsonSchema } from 'zod-to-json-schema';
import { changedLimits } from '../../../transforms/mcp/wire/input-limits.js';

const listed = (inputSchema) => ({ tool: [{ name: 'find', inputSchema }] });
const changes = (before, after) => changedLimits(listed(before), listed(after)).map(({ message }) => message);
/** One field, as each major advertises it. */
const across = (old, now = old) =>
  changes(
    zodToJsonSchema(z3.object({ a: old(z3) }), { strictUnions: true, pipeStrategy: 'input' }),
    z.toJSONSchema(z.object({ a: now(z) }), { io: 'input' }),
  );

test.each([
  (s) => s.string().regex(/^[A-Z]{2}-\d+$/),
  (s) => s.string().startsWith('#').endsWith('.md'),
  (s) => s.string().includes('a.b').nullable(),
  (s) => s.string().email(),
  (s) => s.string().url(),
  (s) => s.string().datetime({ offset: true }),
  (s) => s.string().date(),
  (s) => s.string().base64(),
  (s) => s.union([s.string().regex(/^\d+$/), s.number()]),
  (s) => s.object({ b: s.string() }),
  (s) => s.object({ b: s.string() }).strict(),
  (s) => s.object({ b: s.string() }).passthrough(),
  (s) => s.record(s.string(), s.string().regex(/^x/)),
  (s) => s.intersection(s.object({ b: s.string() }), s.object({ c: s.string() })),
])('another spelling is no change: %s', (schema) => {
  expect(across(schema)).toEqual([]);
});

test.each([
  [(s) => s.string().uuid(), undefined, 'no longer takes `"11111111-1111-1111-1111-111111111111"`'],
  [(s) => s.string().regex(/^[a-z]{3,9}$/), (s) => s.string().regex(/^[a-z]{3}$/), 'no longer takes'],
  [(s) => s.string(), (s) => s.string().regex(/^\d+$/), 'no longer takes `"a"`'],
  [(s) => s.string().regex(/^\d+$/), (s) => s.string(), 'now takes `"a"`'],
  [(s) => s.object({}).passthrough(), (s) => s.strictObject({}), 'no longer takes keys that it does not list'],
  [(s) => s.object({}).strict(), (s) => s.looseObject({}), 'now takes keys that it does not list'],
])('%s becoming %s is a change', (old, now, words) => {
  expect(across(old, now)).toEqual([expect.stringContaining(`\`tool find\`: \`input: field a\` ${words}`)]);
});

test('an input that v1 listed as empty may now list its fields', () => {
  const now = { type: 'object', properties: { a: {} }, additionalProperties: false };
  expect(changes({ type: 'object', properties: {} }, now)).toEqual([]);
});

test('a pattern that is broken, or that never finishes, is passed over', () => {
  const field = (pattern) => ({ type: 'object', properties: { a: { type: 'string', pattern } } });
  expect(changes(field('^a$'), field('('))).toEqual([]);
  expect(changes(field('^a{50}!$'), field('^(?:(a+)+$|a{50}!$)'))).not.toEqual([expect.stringContaining('no longer')]);
});
