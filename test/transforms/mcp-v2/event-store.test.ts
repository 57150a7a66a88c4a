import { expect, test } from 'vitest';
import { MemoryEventStore } from '../../../transforms/mcp-v2/templates/event-store.js';

test('replays what followed an event on its own stream, and nothing for an unknown one', async () => {
  const store = new MemoryEventStore();
  const keep = (stream, method) => store.storeEvent(stream, { jsonrpc: '2.0', method });
  const seen = await keep('_GET_a', 'first');
  await keep('b', 'elsewhere');
  await keep('_GET_a', 'second');
  const sent = [];
  const receiver = { send: async (_, { method }) => void sent.push(method) };
  expect([await store.replayEventsAfter(seen, receiver), await store.replayEventsAfter('b_9', receiver)]).toEqual([
    '_GET_a',
    '',
  ]);
  expect(sent).toEqual(['second']);
});
