import { expect, test } from 'vitest';
import { described } from '../../../src/verify/checks/calls/describe.js';
import { differencesOf, runOf } from '../../../src/verify/checks/calls/differences.js';

const exchange = (value, id = 0, more = {}) => ({
  id: String(id),
  subject: 'tool t',
  input: `{"n":${id}}`,
  aspects: value === undefined ? [] : [{ name: 'its result', value }],
  ...more,
});
/** Each run is the list of its calls' results. */
const runs = (all) => all.map((values) => runOf({ exchanges: values.map((value, id) => exchange(value, id)) }));
const messages = (before, after) => described(differencesOf(runs(before), runs(after))).map(({ message }) => message);
const now = Date.now();

test('a difference shows the input and both outcomes, once for a subject', () => {
  expect(messages([['same', 'a', 'c']], [['same', 'b', 'd']])).toEqual([
    'A call to `tool t` with `{"n":1}` differs in its result. Before: `a`. Now: `b`. 1 other call differs too.',
  ]);
});

test('in a long result it shows the place', () => {
  const long = (state) => JSON.stringify({ text: 'x'.repeat(300), rows: [{ state }] });
  expect(messages([[long('open')]], [[long(undefined)]])[0]).toContain(
    'Before: `"open"` at `rows.0.state`. Now: nothing at `rows.0.state`.',
  );
});

test.each([
  [`at ${new Date(now).toISOString()}`, `at ${new Date(now + 9000).toISOString()}`],
  [{ id: `job-${now}` }, { id: `job-${now + 9000}` }],
  [crypto.randomUUID(), crypto.randomUUID()],
  ['http://localhost:4001/a', 'http://localhost:5002/a'],
  ['Error: no\n    at a (/repository/a.ts:1:2)', 'Error: no\n    at b (/repository/a.ts:3:4)\n    at c'],
  [JSON.stringify('Error: no\n    at a (x)'), JSON.stringify('Error: no\n    at b (y)\n    at c')],
  ['Done in 3 ms; uptime: 1.5', 'Done in 12 ms; uptime: 2'],
  [{ elapsedMs: 0 }, { elapsedMs: 1 }],
  ['{"a":1,"b":2}', '{ "b": 2, "a": 1 }'],
])('%j is as good as %j', (before, after) => {
  expect(messages([[before]], [[after]])).toEqual([]);
});

test.each([
  ['2020-01-01T00:00:00Z', '2020-01-02T00:00:00Z'],
  [{ a: 1 }, { a: '1' }],
  [{ a: 1 }, { a: 1, b: [] }],
  [{ a: 1 }, '{"a":1}'],
])('%j is not %j', (before, after) => {
  expect(messages([[before]], [[after]])).toHaveLength(1);
});

test('a number that the caller gave counts, whatever its name', () => {
  const run = (duration) =>
    runOf({ exchanges: [exchange(0, 0, { aspects: [{ name: 'x', value: { duration }, exact: true }] })] });
  expect(differencesOf([run(30)], [run(60)])).toHaveLength(1);
});

test('what varies in one call of a subject is noise in all, and hides nothing beside it', () => {
  const roll = (face, sides = 6) => ({ face, sides });
  const before = [
    [roll(1), roll(2)],
    [roll(1), roll(3)],
  ];
  expect(messages(before, [[roll(4), roll(2)]])).toEqual([]);
  expect(messages(before, [[roll(4, 8), roll(2)]])).toHaveLength(1);
});

test('an aspect that one side lacks is not compared', () => {
  expect(messages([[undefined, 'a']], [['b', undefined]])).toEqual([]);
});

test('a client that only the new code serves is held to what the old one got', () => {
  const after = runOf({ exchanges: [exchange('a'), exchange('b', 0, { client: 'a new client' })] });
  expect(described(differencesOf(runs([['a']]), [after]))).toMatchObject([
    { message: expect.stringContaining('by a new client differs') },
  ]);
});
