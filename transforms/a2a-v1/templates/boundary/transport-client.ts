import type { RequestOptions } from '@a2a-js/sdk/client';
import { PushNotificationNotSupportedError } from '@a2a-js/sdk/errors';
import type { AgentCard } from './card.js';
import { type CallInterceptor, intercept, interceptOnce } from './interceptors.js';
import type { Stream, Transport } from './transport.js';
import type {
  Message,
  MessageSendParams,
  PushNotificationConfig,
  Task,
  TaskIdParams,
  TaskQueryParams,
  Webhook,
  WebhookKey,
} from './values.js';

export interface ClientConfig {
  polling?: boolean;
  acceptedOutputModes?: string[];
  pushNotificationConfig?: PushNotificationConfig;
  interceptors?: CallInterceptor[];
}

/** Takes and gives 0.3 values, over any transport. */
export class Client {
  readonly transport: Transport;
  readonly config?: ClientConfig;
  agentCard: AgentCard;

  constructor(transport: Transport, agentCard: AgentCard, config?: ClientConfig) {
    this.transport = transport;
    this.agentCard = agentCard;
    if (config) this.config = config;
  }

  async getAgentCard(options?: RequestOptions): Promise<AgentCard> {
    if (!this.agentCard.supportsAuthenticatedExtendedCard) return this.agentCard;
    this.agentCard = await interceptOnce(this, { method: 'getAgentCard', value: undefined }, options, (_, given) =>
      this.transport.getExtendedAgentCard(given),
    );
    return this.agentCard;
  }

  sendMessage(params: MessageSendParams, options?: RequestOptions): Promise<Message | Task> {
    const value = withDefaults(params, !this.config?.polling, this.config);
    return interceptOnce(this, { method: 'sendMessage', value }, options, (...args) =>
      this.transport.sendMessage(...args),
    );
  }

  /** An agent that does not stream gives its one answer. */
  sendMessageStream(params: MessageSendParams, options?: RequestOptions): Stream {
    const { transport, agentCard } = this;
    return intercept(
      this,
      { method: 'sendMessageStream', value: withDefaults(params, true, this.config) },
      options,
      (...args) =>
        agentCard.capabilities.streaming ? transport.sendMessageStream(...args) : [transport.sendMessage(...args)],
    );
  }

  resubscribeTask(value: TaskIdParams, options?: RequestOptions): Stream {
    return intercept(this, { method: 'resubscribeTask', value }, options, (...args) =>
      this.transport.resubscribeTask(...args),
    );
  }

  getTask(value: TaskQueryParams, options?: RequestOptions): Promise<Task> {
    return interceptOnce(this, { method: 'getTask', value }, options, (...args) => this.transport.getTask(...args));
  }

  cancelTask(value: TaskIdParams, options?: RequestOptions): Promise<Task> {
    return interceptOnce(this, { method: 'cancelTask', value }, options, (...args) =>
      this.transport.cancelTask(...args),
    );
  }

  setTaskPushNotificationConfig(value: Webhook, options?: RequestOptions): Promise<Webhook> {
    const method = 'setTaskPushNotificationConfig';
    return interceptOnce(pushing(this), { method, value }, options, (...args) => this.transport[method](...args));
  }

  getTaskPushNotificationConfig(value: TaskIdParams, options?: RequestOptions): Promise<Webhook> {
    const method = 'getTaskPushNotificationConfig';
    return interceptOnce(pushing(this), { method, value }, options, (...args) => this.transport[method](...args));
  }

  listTaskPushNotificationConfig(value: TaskIdParams, options?: RequestOptions): Promise<Webhook[]> {
    const method = 'listTaskPushNotificationConfig';
    return interceptOnce(pushing(this), { method, value }, options, (...args) => this.transport[method](...args));
  }

  async deleteTaskPushNotificationConfig(value: WebhookKey, options?: RequestOptions): Promise<void> {
    const method = 'deleteTaskPushNotificationConfig';
    await interceptOnce(this, { method, value }, options, (...args) => this.transport[method](...args));
  }
}

function pushing(client: Client): Client {
  if (!client.agentCard.capabilities.pushNotifications) throw new PushNotificationNotSupportedError();
  return client;
}

function withDefaults(params: MessageSendParams, blocking: boolean, config: ClientConfig = {}): MessageSendParams {
  const configuration = { ...params.configuration };
  if (config.acceptedOutputModes) configuration.acceptedOutputModes ??= config.acceptedOutputModes;
  if (config.pushNotificationConfig) configuration.pushNotificationConfig ??= config.pushNotificationConfig;
  configuration.blocking ??= blocking;
  return { ...params, configuration };
}
