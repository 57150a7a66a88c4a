import { SendMessageRequest, StreamResponse, Task, TaskState } from '@a2a-js/sdk';
import { ClientFactory, ClientFactoryOptions } from '@a2a-js/sdk/client';
import { TaskNotFoundError, UnsupportedOperationError } from '@a2a-js/sdk/errors';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { protocols } from '../../../../transforms/a2a-v1/templates/boundary/settings.js';
import { BOUNDARY, say, startAgent, startWebhook } from './agent.js';

let url = '';
beforeAll(async () => {
  url = (await startAgent(BOUNDARY)).url;
});

const request = (text: string, message = {}, configuration?: object) =>
  SendMessageRequest.fromJSON({
    message: { messageId: `m-${text}`, role: 'ROLE_USER', parts: [{ text }], ...message },
    configuration,
  });

describe.for(['JSONRPC', 'HTTP+JSON'])('a 1.x client over %s', (transport) => {
  const connect = () =>
    new ClientFactory({ ...ClientFactoryOptions.default, preferredTransports: [transport] }).createFromUrl(url);

  test('completes a task, and gets it with its history or without', async () => {
    const client = await connect();
    const { id } = await client.sendMessage(request('open work chunks done'));
    const task = await client.getTask({ id, tenant: '' });
    expect(client.protocolVersion).toBe('1.0');
    expect(Task.toJSON(task)).toMatchObject({
      status: { state: 'TASK_STATE_COMPLETED' },
      artifacts: [{ parts: [{ text: 'one' }, { text: 'two' }] }],
    });
    expect(task.history).toHaveLength(3);
    expect((await client.getTask({ id, tenant: '', historyLength: 0 })).history).toEqual([]);
  });

  test('reads a message that lacks its id, its role and the kind of its part', async () => {
    expect(await (await connect()).sendMessage(request('sloppy'))).toMatchObject({
      messageId: expect.stringMatching(/./),
      parts: [{ content: { value: 'hi' } }],
    });
  });

  test('sees a later turn open with its task', async () => {
    const client = await connect();
    const { id } = await client.sendMessage(request('open ask'));
    const cases = [];
    for await (const { payload } of client.sendMessageStream(request('work done', { taskId: id })))
      cases.push(payload?.$case);
    expect(cases).toEqual(['task', 'statusUpdate', 'statusUpdate']);
  });

  test('resubscribes to a running task, and cancels it', async () => {
    const client = await connect();
    const { id } = await client.sendMessage(request('open linger', {}, { returnImmediately: true }));
    expect((await client.resubscribeTask({ id, tenant: '' }).next()).value?.payload?.$case).toBe('task');
    expect((await client.cancelTask({ id, tenant: '', metadata: undefined })).status?.state).toBe(
      TaskState.TASK_STATE_CANCELED,
    );
  });

  test('gets typed errors, and no list of tasks', async () => {
    const client = await connect();
    await expect(client.getTask({ id: 'none', tenant: '' })).rejects.toBeInstanceOf(TaskNotFoundError);
    await expect(client.listTasks({ tenant: '', contextId: '', status: 0, pageToken: '' })).rejects.toBeInstanceOf(
      UnsupportedOperationError,
    );
  });

  test('has its webhook told in the 1.0 form', async () => {
    const webhook = await startWebhook();
    const config = { url: webhook.url, authentication: { scheme: 'Bearer', credentials: 'c' } };
    await (await connect()).sendMessage(request('open done', {}, { taskPushNotificationConfig: config }));
    await vi.waitFor(() => expect(webhook.posts).toHaveLength(2));
    const [, last] = webhook.posts;
    expect(last?.headers).toMatchObject({ authorization: 'Bearer c' });
    expect(StreamResponse.fromJSON(last?.body).payload).toMatchObject({
      $case: 'task',
      value: { status: { state: TaskState.TASK_STATE_COMPLETED } },
    });
  });
});

async function codeOf(method: string, params: object, version: string) {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  const response = await fetch(`${url}/rpc`, {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/json', 'a2a-version': version },
  });
  return (await response.json()).error?.code;
}

test.for([
  [{ serveNew: false }, undefined, -32601],
  [{ keepOld: false }, -32009, undefined],
] as const)('with %j only the other version is served', async ([setting, oldCode, newCode]) => {
  const before = { ...protocols };
  onTestFinished(() => void Object.assign(protocols, before));
  Object.assign(protocols, setting);
  expect(await codeOf('message/send', { message: say('message') }, '0.3')).toBe(oldCode);
  expect(await codeOf('SendMessage', SendMessageRequest.toJSON(request('message')), '1.0')).toBe(newCode);
  const rest = await fetch(`${url}/rest/tasks/none`, { headers: { 'a2a-version': '1.0' } });
  expect((await rest.text()).includes('Task not found')).toBe(newCode === undefined);
});
