import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import * as oldServer from 'a2a-sdk-v0/server';
import * as oldExpress from 'a2a-sdk-v0/server/express';
import express from 'express';
import { afterAll, vi } from 'vitest';
import * as boundaryExpress from '../../../../transforms/a2a-v1/templates/boundary/express.js';
import * as boundaryServer from '../../../../transforms/a2a-v1/templates/boundary/server.js';

// One agent, written for 0.3 with every liberty that 0.3 allowed, which runs on the published SDK or on the boundary.

export const OLD = { ...oldServer, ...oldExpress };
export const BOUNDARY = { ...boundaryServer, ...boundaryExpress };

const servers: ReturnType<typeof createServer>[] = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});
for (const level of ['error', 'warn', 'info'] as const) vi.spyOn(console, level).mockImplementation(() => {});

export async function listen(listener: RequestListener) {
  const server = createServer(listener);
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const text = (words: string) => [{ kind: 'text', text: words }];
export const say = (words: string, more = {}) => ({
  kind: 'message',
  role: 'user',
  messageId: `m-${words}`,
  parts: text(words),
  ...more,
});

/** The same value from two runs: random ids are numbered, and times and ports are left out. */
export function comparable(value: unknown) {
  const ids = new Map<string, number>();
  const sorted = (_: string, item: unknown) =>
    item && typeof item === 'object' && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => a.localeCompare(b)))
      : item;
  const numbered = (id: string) => `id${ids.get(id) ?? ids.set(id, ids.size).get(id)}`;
  return JSON.parse(
    JSON.stringify(value, sorted)
      .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, numbered)
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z|(?<=127\.0\.0\.1):\d+/g, ''),
  );
}

async function execute({ userMessage, taskId, contextId, task, referenceTasks, context }, bus) {
  const reply = (words: string) => ({ kind: 'message', role: 'agent', messageId: `r-${words}`, parts: text(words) });
  const open = (more = {}) =>
    bus.publish({ kind: 'task', id: taskId, contextId, status: { state: 'submitted' }, ...more });
  const update = (state: string, final: boolean, more = {}) =>
    bus.publish({ kind: 'status-update', taskId, contextId, status: { state, message: reply(state) }, final, ...more });
  const artifact = (words: string, more = {}) =>
    bus.publish({
      kind: 'artifact-update',
      taskId,
      contextId,
      artifact: { artifactId: 'a', parts: text(words) },
      ...more,
    });
  const steps = {
    message: () =>
      bus.publish(reply(JSON.stringify([userMessage.parts, referenceTasks?.length, context?.requestedExtensions]))),
    sloppy: () =>
      bus.publish({ kind: 'message', parts: [{ type: 'text', text: 'hi' }], own: 1, metadata: { call() {} } }),
    open: () => task ?? open({ artifacts: [], own: 'kept' }),
    reopen: () => open({ metadata: { second: true } }),
    work: () => update('working', false, { metadata: { step: 1 } }),
    pause: () => update('working', true),
    ask: () => update('input-required', true),
    mention: () => update('input-required', false),
    auth: () => update('auth-required', false),
    chunks: () => [artifact('one'), artifact('two', { append: true, lastChunk: true })],
    done: () => update('completed', true),
    finished: () => bus.finished(),
    wait: () => sleep(30),
    linger: () => new Promise(() => {}),
    later: () => void sleep(30).then(() => update('completed', true)),
    fail: () => Promise.reject(new Error('out of ink')),
  };
  for (const step of userMessage.parts[0].text.split(' ')) {
    const result = steps[step]();
    if (result instanceof Promise) await result;
  }
}

export async function startAgent(sdk: typeof OLD | typeof BOUNDARY) {
  const app = express();
  const url = await listen(app);
  const card = {
    name: 'Press',
    description: 'Prints things.',
    version: '1.0.0',
    protocolVersion: '0.3.0',
    url: `${url}/rpc`,
    additionalInterfaces: [{ transport: 'HTTP+JSON', url: `${url}/rest` }],
    capabilities: {
      streaming: true,
      pushNotifications: true,
      stateTransitionHistory: true,
      extensions: [{ uri: 'urn:ink', required: true }],
    },
    supportsAuthenticatedExtendedCard: true,
    securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'x-key' } },
    security: [{ key: [] }],
    defaultInputModes: ['text'],
    defaultOutputModes: ['text'],
    skills: [{ id: 'print', name: 'Print', description: 'Prints.', tags: [] }],
    own: 'kept',
  };
  const rows = new Map<string, string>();
  const store = {
    save: async (task) => void rows.set(task.id, JSON.stringify(task)),
    async load(id: string) {
      if (id === 'locked') throw new sdk.A2AError(-32050, 'Locked', { until: 'noon' });
      return rows.has(id) ? JSON.parse(rows.get(id) ?? '') : undefined;
    },
  };
  const cancelTask = async (taskId, bus) =>
    bus.publish({ kind: 'status-update', taskId, contextId: 'c', status: { state: 'canceled' }, final: true });
  const requestHandler = new sdk.DefaultRequestHandler(
    card,
    store,
    { execute, cancelTask },
    undefined,
    undefined,
    undefined,
    async () => ({ ...card, name: 'Back room' }),
  );
  const options = { requestHandler, userBuilder: sdk.UserBuilder.noAuthentication };
  app.use('/.well-known/agent-card.json', sdk.agentCardHandler({ agentCardProvider: requestHandler }));
  app.use('/rpc', sdk.jsonRpcHandler(options));
  app.use('/rest', sdk.restHandler(options));
  app.get('/rest/health', (_, response) => response.send('up'));
  new sdk.A2AExpressApp(requestHandler).setupRoutes(app, '/app');
  return { url, rows, options };
}

export async function startWebhook() {
  const posts: { headers: object; body: unknown }[] = [];
  const url = await listen(
    express().use(express.json({ type: '*/*' }), ({ headers, body }, response) => {
      const { 'content-type': type, 'x-a2a-notification-token': token, authorization } = headers;
      posts.push({ headers: { type, token, authorization }, body });
      response.end();
    }),
  );
  return { url, posts };
}
