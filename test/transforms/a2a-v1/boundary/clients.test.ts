import { AgentCard, Task, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import * as old from 'a2a-sdk-v0/client';
import express from 'express';
import { beforeAll, describe, expect, test } from 'vitest';
import * as boundary from '../../../../transforms/a2a-v1/templates/boundary/client.js';
import { comparable, listen, OLD, say, startAgent, startWebhook } from './agent.js';

type Sdk = typeof old | typeof boundary;

async function outcome(call: () => Promise<unknown> | AsyncIterable<unknown>) {
  const items = [];
  try {
    const result = await call();
    if (!result?.[Symbol.asyncIterator]) return result;
    for await (const item of result) items.push(item);
    return items;
  } catch (error) {
    return { items, message: error.message, response: error.errorResponse };
  }
}

/** Both clients make the same calls, and must send and get the same. */
async function expectTheSame(calls: (sdk: Sdk, fetchImpl: typeof fetch) => Promise<unknown>) {
  const results = [];
  for (const sdk of [old, boundary]) {
    const sent: unknown[] = [];
    const recording = (url, init) => {
      sent.push([String(url), init?.headers, init?.body && JSON.parse(init.body)]);
      return fetch(url, init);
    };
    results.push(comparable({ got: await calls(sdk, recording), sent }));
  }
  expect(results[0].sent).not.toEqual([]);
  expect(results[1]).toEqual(results[0]);
}

async function visit(client) {
  const { url: webhook } = await startWebhook();
  const task = await client.sendMessage({ message: say('open ask') });
  const { id } = task.result ?? task;
  const results = [task];
  for (const call of [
    () => client.getAgentCard(),
    () => client.sendMessage({ message: say('sloppy') }),
    () => client.sendMessageStream({ message: say('open work chunks pause') }),
    () => client.sendMessageStream({ message: say('done', { taskId: 'none' }) }),
    () => client.setTaskPushNotificationConfig({ taskId: id, pushNotificationConfig: { url: webhook } }),
    () => client.getTaskPushNotificationConfig({ id }),
    () => client.listTaskPushNotificationConfig({ id }),
    () => client.deleteTaskPushNotificationConfig({ id, pushNotificationConfigId: id }),
    () => client.resubscribeTask({ id }),
    () => client.cancelTask({ id }),
    () => client.cancelTask({ id }),
    () => client.getTask({ id: 'locked' }),
  ])
    results.push(await outcome(call));
  return results;
}

describe('against an agent on 0.3', () => {
  let url = '';
  beforeAll(async () => {
    url = (await startAgent(OLD)).url;
  });

  test('A2AClient', () =>
    expectTheSame(async ({ A2AClient }, fetchImpl) => [
      await visit(new A2AClient(url, { fetchImpl })),
      await outcome(async () =>
        (await A2AClient.fromCardUrl(`${url}/.well-known/agent-card.json`, { fetchImpl })).callExtensionMethod(
          'own/method',
          {},
        ),
      ),
      await outcome(() => A2AClient.fromCardUrl(`${url}/nothing`, { fetchImpl })),
    ]));

  test('ClientFactory, with defaults, interceptors, extensions and authentication', () =>
    expectTheSame(async (sdk, recording) => {
      const seen: unknown[] = [];
      const interceptor = (name: string) => ({
        async before(args) {
          seen.push([name, args.input.method, args.input.value]);
          args.options = { serviceParameters: sdk.ServiceParameters.create(sdk.withA2AExtensions('urn:ink')) };
          if (args.input.method === 'listTaskPushNotificationConfig') args.earlyReturn = { value: ['cached'] };
        },
        after: async ({ result }) => void seen.push([name, result.method]),
      });
      const fetchImpl = sdk.createAuthenticatingFetchWithRetry(recording, {
        headers: async () => ({ 'x-key': 'k' }),
        shouldRetryWithHeaders: async () => undefined,
      });
      const options = sdk.ClientFactoryOptions.createFrom(sdk.ClientFactoryOptions.default, {
        transports: [new sdk.JsonRpcTransportFactory({ fetchImpl })],
        preferredTransports: [sdk.JsonRpcTransportFactory.name],
        cardResolver: new sdk.DefaultAgentCardResolver({ fetchImpl }),
        clientConfig: { acceptedOutputModes: ['text'], interceptors: [interceptor('outer'), interceptor('inner')] },
      });
      const client = await new sdk.ClientFactory(options).createFromUrl(url);
      const refusal = await client.getTask({ id: 'none' }).catch((error) => error instanceof sdk.TaskNotFoundError);
      return [await visit(client), seen, refusal];
    }));

  test('REST completes a task', async () => {
    const client = await new boundary.ClientFactory({
      transports: [new boundary.RestTransportFactory()],
    }).createFromUrl(url);
    expect(await client.sendMessage({ message: say('open chunks done') })).toMatchObject({
      kind: 'task',
      status: { state: 'completed' },
    });
  });
});

test.for(['0.2.5', '1.0', undefined])(
  'an agent whose card says %s is called with 0.3 methods, and may leave fields out',
  async (protocolVersion) => {
    const app = express().use(express.json());
    const url = await listen(app);
    const securitySchemes = { key: { httpAuthSecurityScheme: { scheme: 'bearer' } } };
    app.get('/.well-known/agent-card.json', (_, response) =>
      response.json({ name: 'Bare', url, protocolVersion, securitySchemes }),
    );
    app.post('/', ({ body: { id, method } }, response) => response.json({ id, result: { method } }));
    const client = await new boundary.ClientFactory().createFromUrl(url);
    expect(await client.sendMessage({ message: say('hello') })).toEqual({ method: 'message/send' });
    expect((await client.getAgentCard()).securitySchemes).toEqual({ key: { type: 'http', scheme: 'bearer' } });
  },
);

describe('against an agent that speaks only 1.0', () => {
  let url = '';
  beforeAll(async () => {
    const app = express();
    url = await listen(app);
    const card = AgentCard.fromJSON({
      name: 'New',
      capabilities: { streaming: true },
      securitySchemes: { key: { apiKeySecurityScheme: { location: 'header', name: 'x-key' } } },
      securityRequirements: [{ schemes: { key: { list: [] } } }],
      supportedInterfaces: [
        { url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
        { url: `${url}/rest`, protocolBinding: 'HTTP+JSON', protocolVersion: '1.0' },
      ],
    });
    const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {
      async execute({ taskId, contextId, userMessage }, bus) {
        bus.publish(
          AgentEvent.task({
            ...Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } }),
            history: [userMessage],
          }),
        );
        bus.publish(
          AgentEvent.statusUpdate(
            TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: { state: 'TASK_STATE_INPUT_REQUIRED' } }),
          ),
        );
      },
      async cancelTask() {},
    });
    const options = { requestHandler, userBuilder: UserBuilder.noAuthentication };
    app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
    app.use('/rpc', jsonRpcHandler(options)).use('/rest', restHandler(options));
  });

  test.for(['JSONRPC', 'HTTP+JSON'])('a client over %s gives 0.3 values', async (transport) => {
    const client = await new boundary.ClientFactory({
      ...boundary.ClientFactoryOptions.default,
      preferredTransports: [transport],
    }).createFromUrl(url);
    expect(await client.getAgentCard()).toMatchObject({
      url: `${url}/rpc`,
      security: [{ key: [] }],
      securitySchemes: { key: { type: 'apiKey', in: 'header' } },
    });
    expect(await outcome(() => client.sendMessageStream({ message: say('hello') }))).toMatchObject([
      { kind: 'task', history: [say('hello')] },
      { kind: 'status-update', status: { state: 'input-required' }, final: true },
    ]);
  });

  test('A2AClient gives a result or an error', async () => {
    const client = new boundary.A2AClient(url, '/.well-known/agent-card.json');
    expect(await client.sendMessage({ message: say('hello') })).toMatchObject({ result: { kind: 'task' } });
    const refusal = await client.getTask({ id: 'none' });
    expect(client.isErrorResponse(refusal) && refusal.error.code).toBe(-32001);
  });
});
