import { isJsonRpcError } from '@a2a-js/sdk/errors';
import type { AgentCard } from './card.js';
import type { JSONRPCErrorResponse, JSONRPCResponse, JSONRPCSuccessResponse } from './envelopes.js';
import { JsonRpcTransport, JsonRpcTransportFactory } from './json-rpc-client.js';
import { cardHeaders, toOldCard } from './peer-card.js';
import { CARD_PATH, report } from './settings.js';
import type { Stream, Transport } from './transport.js';
import type { Message, MessageSendParams, Task, TaskIdParams, TaskQueryParams, Webhook, WebhookKey } from './values.js';

export interface A2AClientOptions {
  agentCardPath?: string;
  fetchImpl?: typeof fetch;
}

export type Reply<Result> = JSONRPCSuccessResponse<Result> | JSONRPCErrorResponse;

/** A client whose calls give `{ result }` or `{ error }`. The SDK no longer has one. */
export class A2AClient {
  readonly agentCardPromise: Promise<AgentCard>;
  readonly options: A2AClientOptions;
  transport: Promise<Transport> | undefined;
  requestIdCounter = 1;

  constructor(agent: AgentCard | string, optionsOrPath: A2AClientOptions | string = {}) {
    const options = typeof optionsOrPath === 'string' ? { agentCardPath: optionsOrPath } : optionsOrPath;
    this.options = options;
    if (typeof agent === 'string') {
      this.agentCardPromise = fetchCard(cardUrl(agent, options.agentCardPath), options).then((card) =>
        withUrl(card, 'Fetched'),
      );
      // Each call fails with this too. Until one is made, it would end the process as an unhandled rejection.
      this.agentCardPromise.catch((error: unknown) => {
        report('Could not get the agent card', error);
      });
    } else {
      this.agentCardPromise = Promise.resolve(withUrl(agent, 'Provided'));
    }
  }

  static async fromCardUrl(url: string, options?: A2AClientOptions): Promise<A2AClient> {
    return new A2AClient(await fetchCard(url, options), options);
  }

  getAgentCard(baseUrl?: string, path?: string): Promise<AgentCard> {
    return baseUrl ? fetchCard(cardUrl(baseUrl, path), this.options) : this.agentCardPromise;
  }

  sendMessage(params: MessageSendParams): Promise<Reply<Message | Task>> {
    return replyTo(this, (transport, id) => transport.sendMessage(params, undefined, id));
  }

  async *sendMessageStream(params: MessageSendParams): Stream {
    const { capabilities } = await this.agentCardPromise;
    if (!capabilities?.streaming)
      throw new Error('Agent does not support streaming (AgentCard.capabilities.streaming is not true).');
    yield* (await transportOf(this)).sendMessageStream(params);
  }

  async *resubscribeTask(params: TaskIdParams): Stream {
    const { capabilities } = await this.agentCardPromise;
    if (!capabilities?.streaming) throw new Error('Agent does not support streaming (required for tasks/resubscribe).');
    yield* (await transportOf(this)).resubscribeTask(params);
  }

  getTask(params: TaskQueryParams): Promise<Reply<Task>> {
    return replyTo(this, (transport, id) => transport.getTask(params, undefined, id));
  }

  cancelTask(params: TaskIdParams): Promise<Reply<Task>> {
    return replyTo(this, (transport, id) => transport.cancelTask(params, undefined, id));
  }

  async setTaskPushNotificationConfig(params: Webhook): Promise<Reply<Webhook>> {
    const { capabilities } = await this.agentCardPromise;
    if (!capabilities?.pushNotifications)
      throw new Error(
        'Agent does not support push notifications (AgentCard.capabilities.pushNotifications is not true).',
      );
    return replyTo(this, (transport, id) => transport.setTaskPushNotificationConfig(params, undefined, id));
  }

  getTaskPushNotificationConfig(params: TaskIdParams): Promise<Reply<Webhook>> {
    return replyTo(this, (transport, id) => transport.getTaskPushNotificationConfig(params, undefined, id));
  }

  listTaskPushNotificationConfig(params: TaskIdParams): Promise<Reply<Webhook[]>> {
    return replyTo(this, (transport, id) => transport.listTaskPushNotificationConfig(params, undefined, id));
  }

  deleteTaskPushNotificationConfig(params: WebhookKey): Promise<Reply<null>> {
    return replyTo(this, (transport, id) =>
      transport.deleteTaskPushNotificationConfig(params, undefined, id).then(() => null),
    );
  }

  isErrorResponse(reply: JSONRPCResponse): reply is JSONRPCErrorResponse {
    return 'error' in reply;
  }

  async callExtensionMethod<Params, Response extends JSONRPCResponse>(
    method: string,
    params: Params,
  ): Promise<Response> {
    const transport = new JsonRpcTransport({ ...this.options, endpoint: (await this.agentCardPromise).url });
    const id = this.requestIdCounter++;
    return transport
      .callExtensionMethod<Params, Response>(method, params, id)
      .catch((error: unknown) => refusalIn(error, id) as Response);
  }
}

const cardUrl = (base: string, path = CARD_PATH): string => `${base.replace(/\/$/, '')}/${path.replace(/^\//, '')}`;

async function fetchCard(url: string, { fetchImpl = fetch }: A2AClientOptions = {}): Promise<AgentCard> {
  const response = await fetchImpl(url, { headers: { Accept: 'application/json', ...cardHeaders() } });
  if (!response.ok)
    throw new Error(`Failed to fetch Agent Card from ${url}: ${String(response.status)} ${response.statusText}`);
  return toOldCard(await response.json());
}

function withUrl(card: AgentCard, source: string): AgentCard {
  if (!card.url) throw new Error(`${source} Agent Card does not contain a valid 'url' for the service endpoint.`);
  return card;
}

function transportOf(client: A2AClient): Promise<Transport> {
  client.transport ??= client.agentCardPromise.then((card) =>
    new JsonRpcTransportFactory(client.options).create(card.url, card),
  );
  return client.transport;
}

/** The agent's own refusal. Any other failure is thrown again. */
function refusalIn(error: unknown, id: number): JSONRPCErrorResponse {
  if (error instanceof Error && 'errorResponse' in error) return error.errorResponse as JSONRPCErrorResponse;
  if (isJsonRpcError(error)) return { jsonrpc: '2.0', id, error: { code: error.envelopeCode, message: error.message } };
  throw error;
}

async function replyTo<Result>(
  client: A2AClient,
  call: (transport: Transport, id: number) => Promise<Result>,
): Promise<Reply<Result>> {
  const transport = await transportOf(client);
  const id = client.requestIdCounter++;
  try {
    return { id, jsonrpc: '2.0', result: await call(transport, id) };
  } catch (error) {
    return refusalIn(error, id);
  }
}
