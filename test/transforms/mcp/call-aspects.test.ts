import { expect, test } from 'vitest';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import { differencesOf, runOf } from '../../../src/verify/checks/calls/differences.js';
import { aspectsOf } from '../../../transforms/mcp/calls/aspects.js';
import { viewer } from '../../../transforms/mcp/calls/client-view.js';

const call = { method: 'tools/call', params: { name: 't' } };
const text = (words, more = {}) => ({ reply: { result: { content: [{ type: 'text', text: words }], ...more } } });
const failed = (words) => text(words, { isError: true });
const error = (code, message, data?) => ({ reply: { error: { code, message, data } } });
const late = { late: true };

function differing(before, after) {
  const run = ({ reply, ...rest }, side) => {
    const aspects = aspectsOf({ late: false, view: reply && viewer([])(call, reply), ...rest }, side);
    return runOf({ exchanges: [{ id: '1', subject: 'tool t', input: '', aspects }] });
  };
  return differencesOf([run(before, 'before')], [run(after, 'after')])[0]?.after.aspect.name;
}

test.each([
  ['an unknown tool', failed('MCP error -32602: Tool t not found'), error(-32602, 'Tool t not found')],
  [
    'a refusal',
    error(-32602, 'MCP error -32602: Invalid arguments for tool t: x'),
    failed('Input validation error: Invalid arguments for tool t: y'),
  ],
  [
    'an unknown resource',
    error(-32602, 'MCP error -32602: Resource a://b not found'),
    error(-32602, 'Resource not found: a://b', { uri: 'a://b' }),
  ],
  ['the prefix', failed('McpError: MCP error -32603: Down'), failed('ProtocolError: Down')],
  [
    'added content',
    { reply: { result: { structuredContent: { a: 1 } } } },
    text('{"a":1}', { structuredContent: { a: 1 } }),
  ],
  ['what no client could read', text(7), error(-32602, 'Invalid tools/call result')],
  ['what was never answered', {}, text('a')],
  ['a tool that hangs', { ...late, given: { a: 1 } }, { ...late, ...failed('fetch failed'), given: { a: 1 } }],
  [
    'a look at the repository',
    { ...text('a.ts'), seesRepository: true },
    { ...text('a.ts b.ts'), seesRepository: true },
  ],
])('%s is no difference', (_, before, after) => {
  expect(differing(before, after)).toBeUndefined();
});

test.each([
  [(s) => s.string(), undefined],
  [(s) => s.string(), 7],
  [(s) => s.string().min(2), ''],
  [(s) => s.string().regex(/a/), ''],
  [(s) => s.string().email(), ''],
  [(s) => s.string().url(), ''],
  [(s) => s.number().int(), 1.5],
  [(s) => s.number().max(1), 2],
  [(s) => s.enum(['a']), 'b'],
  [(s) => s.union([s.string(), s.number()]), null],
  [(s) => s.object({}).strict(), { a: 1 }],
  [(s) => s.string().refine(Boolean, 'Give a name'), ''],
])("a handler's own parse with %s may word its refusal of %j anew", (schema, value) => {
  const [old, now] = [z3, z].map((major) => schema(major).safeParse(value).error);
  for (const words of [(thrown) => thrown.message, (thrown) => `Bad call: ${thrown.issues[0].message}`]) {
    for (const form of [failed, text, (message) => error(-32603, message)]) {
      for (const given of [undefined, {}])
        expect(differing({ ...form(words(old)), given }, { ...form(words(now)), given })).toBeUndefined();
    }
  }
});

test.each([
  [
    'whether its input is accepted',
    failed('Input validation error: Invalid arguments for tool t'),
    { ...failed('Invalid token'), given: {} },
  ],
  ['whether its input is accepted', error(-32603, '[{"code":"too_small"}]'), error(-32603, 'fetch failed')],
  ['whether its input is accepted', late, { ...late, ...failed('Too big: expected number to be <=5') }],
  ['what its handler is given', { ...late, given: {} }, { ...late, given: { a: 1 } }],
  [
    'the request that its handler sends',
    { ...failed('Down'), sent: { url: '/a' } },
    { ...failed('Down'), sent: { url: '/b' } },
  ],
  ['how it ends', text('a'), {}],
  ['the kind of its error', error(-32002, 'Resource a://b not found'), error(-32602, 'Resource a://b not found')],
  ['the kind of its error', failed('No such tool'), error(-32603, 'No such tool')],
  ['its result', error(-32000, 'Busy', { retry: 1 }), error(-32000, 'Busy')],
])('finds a difference in %s', (name, before, after) => {
  expect(differing(before, after)).toBe(name);
});
