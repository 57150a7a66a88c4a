import {
  A2A_VERSION_HEADER,
  HTTP_EXTENSION_HEADER,
  AgentCard as SdkAgentCard,
  type AgentInterface as SdkInterface,
  type StreamResponse,
} from '@a2a-js/sdk';
import type {
  RequestOptions,
  Transport as SdkTransport,
  TransportFactory as SdkTransportFactory,
} from '@a2a-js/sdk/client';
import { LEGACY_HTTP_EXTENSION_HEADER } from '@a2a-js/sdk/compat/v0_3';
import type { AgentCard } from './card.js';
import { toNewRequest, toNewWebhook, toOldEvent, toOldMessage, toOldTask, toOldWebhook } from './convert.js';
import { toOldCard } from './peer-card.js';
import type {
  AgentExecutionEvent,
  Message,
  MessageSendParams,
  Task,
  TaskIdParams,
  TaskQueryParams,
  Webhook,
  WebhookKey,
  WebhookQuery,
} from './values.js';

export type Stream = AsyncGenerator<AgentExecutionEvent, void, undefined>;

export interface Transport {
  getExtendedAgentCard(options?: RequestOptions, id?: number): Promise<AgentCard>;
  sendMessage(params: MessageSendParams, options?: RequestOptions, id?: number): Promise<Message | Task>;
  sendMessageStream(params: MessageSendParams, options?: RequestOptions): Stream;
  resubscribeTask(params: TaskIdParams, options?: RequestOptions): Stream;
  getTask(params: TaskQueryParams, options?: RequestOptions, id?: number): Promise<Task>;
  cancelTask(params: TaskIdParams, options?: RequestOptions, id?: number): Promise<Task>;
  setTaskPushNotificationConfig(params: Webhook, options?: RequestOptions, id?: number): Promise<Webhook>;
  getTaskPushNotificationConfig(params: WebhookQuery, options?: RequestOptions, id?: number): Promise<Webhook>;
  listTaskPushNotificationConfig(params: TaskIdParams, options?: RequestOptions, id?: number): Promise<Webhook[]>;
  deleteTaskPushNotificationConfig(params: WebhookKey, options?: RequestOptions, id?: number): Promise<void>;
}

export interface TransportFactory {
  readonly protocolName: string;
  create(url: string, agentCard: AgentCard): Promise<Transport>;
}

/** Gives one of the SDK's transports the 0.3 methods and values. */
export class ConvertingTransport implements Transport {
  readonly sdk: SdkTransport;
  readonly tenant: string;

  constructor(sdk: SdkTransport, tenant = '') {
    this.sdk = sdk;
    this.tenant = tenant;
  }

  /** A 1.0 call names its version, and has another header for extensions. */
  withHeaders(options: RequestOptions = {}): RequestOptions {
    if (this.sdk.protocolVersion === '0.3') return options;
    const { [LEGACY_HTTP_EXTENSION_HEADER]: extensions, ...others } = options.serviceParameters ?? {};
    const added = {
      [A2A_VERSION_HEADER]: this.sdk.protocolVersion,
      ...(extensions && { [HTTP_EXTENSION_HEADER]: extensions }),
    };
    return { ...options, serviceParameters: { ...others, ...added } };
  }

  async getExtendedAgentCard(options?: RequestOptions): Promise<AgentCard> {
    const card = await this.sdk.getExtendedAgentCard({ tenant: this.tenant }, this.withHeaders(options));
    return toOldCard(SdkAgentCard.toJSON(card));
  }

  async sendMessage(params: MessageSendParams, options?: RequestOptions): Promise<Message | Task> {
    const result = await this.sdk.sendMessage(
      { ...toNewRequest(params), tenant: this.tenant },
      this.withHeaders(options),
    );
    return 'messageId' in result ? toOldMessage(result) : toOldTask(result);
  }

  sendMessageStream(params: MessageSendParams, options?: RequestOptions): Stream {
    return toOldEvents(
      this.sdk.sendMessageStream({ ...toNewRequest(params), tenant: this.tenant }, this.withHeaders(options)),
    );
  }

  resubscribeTask({ id }: TaskIdParams, options?: RequestOptions): Stream {
    return toOldEvents(this.sdk.resubscribeTask({ id, tenant: this.tenant }, this.withHeaders(options)));
  }

  async getTask({ id, historyLength }: TaskQueryParams, options?: RequestOptions): Promise<Task> {
    return toOldTask(await this.sdk.getTask({ id, historyLength, tenant: this.tenant }, this.withHeaders(options)));
  }

  async cancelTask({ id, metadata }: TaskIdParams, options?: RequestOptions): Promise<Task> {
    return toOldTask(await this.sdk.cancelTask({ id, metadata, tenant: this.tenant }, this.withHeaders(options)));
  }

  async setTaskPushNotificationConfig(params: Webhook, options?: RequestOptions): Promise<Webhook> {
    const saved = await this.sdk.createTaskPushNotificationConfig(
      { ...toNewWebhook(params), tenant: this.tenant },
      this.withHeaders(options),
    );
    return { taskId: params.taskId, pushNotificationConfig: toOldWebhook(saved) };
  }

  async getTaskPushNotificationConfig(
    { id: taskId, pushNotificationConfigId: id = taskId }: WebhookQuery,
    options?: RequestOptions,
  ): Promise<Webhook> {
    const found = await this.sdk.getTaskPushNotificationConfig(
      { taskId, id, tenant: this.tenant },
      this.withHeaders(options),
    );
    return { taskId, pushNotificationConfig: toOldWebhook(found) };
  }

  async listTaskPushNotificationConfig({ id: taskId }: TaskIdParams, options?: RequestOptions): Promise<Webhook[]> {
    const request = { taskId, tenant: this.tenant, pageSize: 0, pageToken: '' };
    const { configs } = await this.sdk.listTaskPushNotificationConfig(request, this.withHeaders(options));
    return configs.map((config) => ({ taskId, pushNotificationConfig: toOldWebhook(config) }));
  }

  deleteTaskPushNotificationConfig(
    { id: taskId, pushNotificationConfigId: id }: WebhookKey,
    options?: RequestOptions,
  ): Promise<void> {
    return this.sdk.deleteTaskPushNotificationConfig({ taskId, id, tenant: this.tenant }, this.withHeaders(options));
  }
}

async function* toOldEvents(events: AsyncIterable<StreamResponse>): Stream {
  for await (const event of events) yield toOldEvent(event);
}

/** Has one of the SDK's factories make the transport for an interface of protocol 1.0. */
export async function connectNew(factory: SdkTransportFactory, entry: SdkInterface): Promise<Transport> {
  const card = SdkAgentCard.fromJSON({ supportedInterfaces: [entry] });
  return new ConvertingTransport(await factory.create(entry.url, card), entry.tenant);
}
