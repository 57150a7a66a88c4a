import { A2A_CONTENT_TYPE, StreamResponse } from '@a2a-js/sdk';
import { toNewEvent } from './convert.js';
import { report } from './settings.js';
import type { PushNotificationConfig, Task } from './values.js';

export interface PushNotificationStore {
  save(taskId: string, config: PushNotificationConfig): Promise<void>;
  load(taskId: string): Promise<PushNotificationConfig[]>;
  delete(taskId: string, configId?: string): Promise<void>;
}

/** A webhook that is registered without an id takes its task's. */
export class InMemoryPushNotificationStore implements PushNotificationStore {
  readonly store: Map<string, PushNotificationConfig[]> = new Map();

  save(taskId: string, config: PushNotificationConfig): Promise<void> {
    if (!config.id) config.id = taskId;
    const others = (this.store.get(taskId) ?? []).filter(({ id }) => id !== config.id);
    this.store.set(taskId, [...others, config]);
    return Promise.resolve();
  }

  load(taskId: string): Promise<PushNotificationConfig[]> {
    return Promise.resolve(this.store.get(taskId) ?? []);
  }

  delete(taskId: string, configId: string = taskId): Promise<void> {
    const others = (this.store.get(taskId) ?? []).filter(({ id }) => id !== configId);
    if (others.length > 0) this.store.set(taskId, others);
    else this.store.delete(taskId);
    return Promise.resolve();
  }
}

export interface PushNotificationSender {
  send(task: Task): Promise<void>;
}

export interface DefaultPushNotificationSenderOptions {
  timeout?: number;
  tokenHeaderName?: string;
}

/** Posts the whole task to each of its webhooks, in order, in the protocol version that registered the webhook. */
export class DefaultPushNotificationSender implements PushNotificationSender {
  readonly pushNotificationStore: PushNotificationStore;
  readonly options: DefaultPushNotificationSenderOptions;
  readonly deliveries: Map<string, Promise<unknown>> = new Map();

  constructor(store: PushNotificationStore, options: DefaultPushNotificationSenderOptions = {}) {
    this.pushNotificationStore = store;
    this.options = options;
  }

  async send(task: Task): Promise<void> {
    const webhooks = (await this.pushNotificationStore.load(task.id)) ?? [];
    const earlier = this.deliveries.get(task.id) ?? Promise.resolve();
    const delivery = earlier.then(() => Promise.all(webhooks.map((webhook) => post(task, webhook, this.options))));
    this.deliveries.set(task.id, delivery);
    await delivery;
    if (this.deliveries.get(task.id) === delivery) this.deliveries.delete(task.id);
  }
}

async function post(
  task: Task,
  webhook: PushNotificationConfig,
  options: DefaultPushNotificationSenderOptions,
): Promise<void> {
  const { timeout = 5000, tokenHeaderName = 'X-A2A-Notification-Token' } = options;
  const { url, token, authentication } = webhook;
  const isNew = 'protocolVersion' in webhook && webhook.protocolVersion === '1.0';
  const headers: Record<string, string> = { 'Content-Type': isNew ? A2A_CONTENT_TYPE : 'application/json' };
  if (token) headers[tokenHeaderName] = token;
  if (isNew && authentication?.credentials)
    Object.assign(headers, { authorization: `${authentication.schemes.join()} ${authentication.credentials}` });
  try {
    const body = JSON.stringify(isNew ? StreamResponse.toJSON(toNewEvent(task)) : task);
    const response = await fetch(url, { method: 'POST', headers, body, signal: AbortSignal.timeout(timeout) });
    if (!response.ok) throw new Error(`HTTP ${response.status.toString()}: ${response.statusText}`);
  } catch (error) {
    report(`Could not notify ${url} of task ${task.id}`, error);
  }
}
