import { beforeAll, expect, test, vi } from 'vitest';
import { BOUNDARY, comparable, OLD, say, startAgent, startWebhook } from './agent.js';

// A caller on 0.3 does the same things to the agent on the published 0.3 SDK and on the boundary, and must see the same.

const agents: Awaited<ReturnType<typeof startAgent>>[] = [];
beforeAll(async () => void agents.push(await startAgent(OLD), await startAgent(BOUNDARY)));

function callerOf(url: string) {
  const seen: unknown[] = [];
  async function http(path: string, body?: unknown, headers = {}) {
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    const response = await fetch(url + path, {
      method: body ? 'POST' : 'GET',
      body: text,
      headers: { 'content-type': 'application/json', ...headers },
    });
    const type = response.headers.get('content-type') ?? '';
    const lines = (await response.text()).split('\n').filter(Boolean);
    const items = lines.map((line) => (/^(data: )?[{[]/.test(line) ? JSON.parse(line.replace('data: ', '')) : line));
    seen.push({ status: response.status, type, items });
    return items[0];
  }
  const rpc = async (method: string, params?: unknown, headers = {}) =>
    (await http('/rpc', { jsonrpc: '2.0', id: 7, method, params }, headers))?.result;
  const send = (words: string, more = {}, configuration?: object) =>
    rpc('message/send', { message: say(words, more), configuration });
  return { seen, http, rpc, send };
}

async function expectTheSame(visit: (caller: ReturnType<typeof callerOf>) => Promise<unknown>) {
  const [before, after] = await Promise.all(
    agents.map(async ({ url, rows }) => {
      rows.clear();
      const caller = callerOf(url);
      const extra = await visit(caller);
      expect(caller.seen).not.toEqual([]);
      return comparable({
        seen: caller.seen,
        rows: [...rows.values()].map((row) => JSON.parse(row)),
        extra: Array.isArray(extra) && extra,
      });
    }),
  );
  expect(after).toEqual(before);
}

const TURNS = [
  'message',
  'sloppy',
  'open work chunks done',
  'open pause done',
  'open ask',
  'open mention wait done',
  'open auth wait chunks done',
  'open work message',
  'open chunks reopen done',
  'open later',
  'open finished',
  'work done',
  'finished',
  'fail',
  'open work fail',
];

test.for(TURNS)('an executor that does "%s" is seen and stored as before, sent or streamed', async (words) => {
  await expectTheSame(async ({ send, rpc }) => {
    await send(words);
    await send(words, {}, { acceptedOutputModes: ['text'] });
    await rpc('message/stream', { message: say(words) });
  });
});

test('a call that does not block gets the first result', () =>
  expectTheSame(async ({ send, rpc }) => {
    const { id } = await send('open wait done', {}, { blocking: false });
    await send('open work chunks done', {}, { blocking: false });
    await send('message', {}, { blocking: false });
    await send('finished', {}, { blocking: false });
    await rpc('tasks/resubscribe', { id: 'none' });
    await vi.waitFor(() => expect(agents.some(({ rows }) => rows.get(id)?.includes('completed'))).toBe(true));
  }));

test('later turns, history, references and finished tasks', () =>
  expectTheSame(async ({ send, rpc }) => {
    const { id } = await send('open ask');
    await rpc('tasks/resubscribe', { id });
    await rpc('message/stream', { message: say('open work done', { taskId: id, contextId: 'another' }) });
    for (const historyLength of [undefined, 0, 1]) await rpc('tasks/get', { id, historyLength });
    await send('message', { referenceTaskIds: [id, 'none'] });
    await send('done', { taskId: id });
    await rpc('message/stream', { message: say('done', { taskId: id }) });
    await rpc('tasks/resubscribe', { id });
    await rpc('tasks/cancel', { id });
  }));

test('a waiting task and a running one are canceled', () =>
  expectTheSame(async ({ send, rpc }) => {
    for (const { id } of [await send('open ask'), await send('open linger', {}, { blocking: false })]) {
      await rpc('tasks/cancel', { id });
      await rpc('tasks/cancel', { id });
    }
  }));

test('the card, extensions, and requests that are loose or wrong', () =>
  expectTheSame(async ({ http, rpc, send }) => {
    for (const base of ['', '/app']) await http(`${base}/.well-known/agent-card.json`);
    await rpc('agent/getAuthenticatedExtendedCard');
    await rpc(
      'message/send',
      { message: say('message') },
      { 'x-a2a-extensions': 'urn:ink, urn:other', 'a2a-version': '0.3.0' },
    );
    await send('message', { role: undefined, kind: undefined, parts: [{ type: 'text', text: 'message', own: 1 }] });
    await send('message', { messageId: undefined });
    for (const id of ['none', 'locked']) await rpc('tasks/get', { id });
    await rpc('tasks/get', []);
    await rpc('tasks/list', {});
    for (const body of ['{', '[]', { jsonrpc: '1.0', id: 1 }, { jsonrpc: '2.0', id: 1.5, method: 'tasks/get' }])
      for (const path of ['/rpc', '/app']) await http(path, body);
    await http('/rpc', 'words', { 'content-type': 'text/plain' });
  }));

test('webhooks are kept under the same ids, and get the same posts', () =>
  expectTheSame(async ({ send, rpc }) => {
    const { url, posts } = await startWebhook();
    const webhook = { url, token: 't', authentication: { schemes: ['Bearer', 'Basic'], credentials: 'c' } };
    const { id } = await send('open wait ask', {}, { pushNotificationConfig: webhook });
    await vi.waitFor(() => expect(posts).toHaveLength(2));
    const call = (verb: string, params: object) => rpc(`tasks/pushNotificationConfig/${verb}`, params);
    await call('set', { taskId: id, pushNotificationConfig: { url, id: 'spare' } });
    for (const verb of ['get', 'list']) await call(verb, { id });
    for (const verb of ['delete', 'get']) await call(verb, { id, pushNotificationConfigId: 'spare' });
    await call('list', { id: 'none' });
    return posts;
  }));

test('the REST routes, and a route of the app beside them', () =>
  expectTheSame(async ({ http }) => {
    const message = (words: string) => ({ message: { messageId: 'm', role: 'ROLE_USER', content: [{ text: words }] } });
    const { task } = await http('/rest/v1/message:send', message('open chunks done'));
    for (const steps of ['open work ask', 'open mention auth pause'])
      await http('/rest/v1/message:stream', message(steps));
    for (const query of ['', '?historyLength=1']) await http(`/rest/v1/tasks/${task.id}${query}`);
    await http(`/rest/v1/tasks/${task.id}:cancel`, {});
    await http('/rest/v1/tasks/none');
    await http('/rest/health');
  }));
