import { expect, test } from 'vitest';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import { zodToJsonSchema } from 'zod-to-json-schema';
import { inputsFor } from '../../../transforms/mcp/calls/inputs.js';

function order(s) {
  const point = s.object({ x: s.number().int().positive() });
  const tree = s.lazy(() => s.object({ children: s.array(tree) }));
  return s.object({
    from: point,
    to: point,
    tree,
    code: s.string().regex(/^[A-Z]{3}-\d{2}$/),
    id: s.string().uuid(),
    mail: s.string().email().nullable(),
    share: s.number().min(0).max(1),
    year: s.number().int().min(1990),
    pair: s.tuple([s.string(), s.boolean()]),
    tags: s.array(s.string().min(8)).min(2),
    labels: s.record(s.string(), s.number()),
    shape: s.discriminatedUnion('k', [s.object({ k: s.literal(1), r: s.number() }), s.object({ k: s.literal(2) })]),
    both: s.intersection(s.object({ a: s.string() }), s.object({ b: s.string() })),
    note: s.string().optional(),
  });
}

test.each([
  ['zod 3', order(z3), zodToJsonSchema(order(z3))],
  ['zod 4', order(z), z.toJSONSchema(order(z), { io: 'input' })],
])(
  'the full and the minimal input are valid for what %s advertises, and the same each time',
  (_, schema, advertised) => {
    const [full, minimal] = inputsFor(advertised, 1);
    expect([full, minimal].map((input) => schema.safeParse(input).error)).toEqual([undefined, undefined]);
    expect(['note' in full, 'note' in minimal]).toEqual([true, false]);
    expect(inputsFor(advertised, 1)).toEqual(inputsFor(advertised, 1));
  },
);

test('each field is left out, and sent at and past its bounds and as another type', () => {
  const schema = z.object({ n: z.number().min(10).max(20), deep: z.object({ s: z.string().max(2) }).optional() });
  const inputs = JSON.parse(JSON.stringify(inputsFor(z.toJSONSchema(schema), 1)));
  expect(inputs.map(({ n }) => n)).toEqual(expect.arrayContaining([undefined, 9, 10, 20, 21, 1.5, '2', null]));
  expect(inputs.map(({ deep }) => deep)).toEqual(expect.arrayContaining([{}, { s: '' }, { s: 'aa' }, { s: 'aaa' }]));
  expect(inputs.some((input) => Object.keys(input).length === 3)).toBe(true);
});

test.each([
  undefined,
  { $ref: '#' },
  { properties: { a: { $ref: '#' }, b: { $ref: '#' }, c: { anyOf: [{ $ref: '#' }, { $ref: '#/properties/c' }] } } },
  { properties: { a: { type: 'array', minItems: 1e9 }, b: { type: 'string', minLength: 1e9, pattern: '(' } } },
])('the schema %j gives a few small inputs', (schema) => {
  const inputs = inputsFor(schema, 1);
  expect(inputs.length).toBeGreaterThan(0);
  expect(JSON.stringify(inputs).length).toBeLessThan(200_000);
});
