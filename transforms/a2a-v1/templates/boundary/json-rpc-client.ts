import { parseSseStream } from '@a2a-js/sdk';
import { type RequestOptions, JsonRpcTransportFactory as SdkJsonRpcFactory } from '@a2a-js/sdk/client';
import {
  ContentTypeNotSupportedError,
  ExtendedAgentCardNotConfiguredError,
  InvalidAgentResponseError,
  PushNotificationNotSupportedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { AgentCard } from './card.js';
import type {
  JSONRPCError,
  JSONRPCErrorResponse,
  JSONRPCResponse,
  JSONRPCSuccessResponse,
  SendStreamingMessageResponse,
} from './envelopes.js';
import { newInterfaceOf } from './peer-card.js';
import { connectNew, type Stream, type Transport, type TransportFactory } from './transport.js';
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

const describe = ({ message, code, data }: JSONRPCError): string =>
  `${message} (Code: ${String(code)}) Data: ${JSON.stringify(data ?? {})}`;

function toError(errorResponse: JSONRPCErrorResponse): Error {
  // For the codes from -32001 down.
  const Known = [
    TaskNotFoundError,
    TaskNotCancelableError,
    PushNotificationNotSupportedError,
    UnsupportedOperationError,
    ContentTypeNotSupportedError,
    InvalidAgentResponseError,
    ExtendedAgentCardNotConfiguredError,
  ][-32001 - errorResponse.error.code];
  return Object.assign(Known ? new Known() : new Error(`JSON-RPC error: ${describe(errorResponse.error)}`), {
    errorResponse,
  });
}

function errorResponseIn(text: string): JSONRPCErrorResponse | undefined {
  try {
    const body = JSON.parse(text) as Partial<JSONRPCErrorResponse>;
    return body.error ? (body as JSONRPCErrorResponse) : undefined;
  } catch {
    return undefined;
  }
}

const statusOf = ({ status, statusText }: Response): string => `${String(status)} ${statusText}`;

export interface JsonRpcTransportOptions {
  endpoint: string;
  fetchImpl?: typeof fetch | undefined;
}

/** Calls a 0.3 agent, and passes its replies on as they came. The SDK's transport now refuses any that is not complete. */
export class JsonRpcTransport implements Transport {
  readonly options: JsonRpcTransportOptions;
  requestIdCounter = 1;

  constructor(options: JsonRpcTransportOptions) {
    this.options = options;
  }

  getExtendedAgentCard(options?: RequestOptions, id?: number): Promise<AgentCard> {
    return call(this, 'agent/getAuthenticatedExtendedCard', undefined, options, id);
  }

  sendMessage(params: MessageSendParams, options?: RequestOptions, id?: number): Promise<Message | Task> {
    return call(this, 'message/send', params, options, id);
  }

  sendMessageStream(params: MessageSendParams, options?: RequestOptions): Stream {
    return stream(this, 'message/stream', params, options);
  }

  resubscribeTask(params: TaskIdParams, options?: RequestOptions): Stream {
    return stream(this, 'tasks/resubscribe', params, options);
  }

  getTask(params: TaskQueryParams, options?: RequestOptions, id?: number): Promise<Task> {
    return call(this, 'tasks/get', params, options, id);
  }

  cancelTask(params: TaskIdParams, options?: RequestOptions, id?: number): Promise<Task> {
    return call(this, 'tasks/cancel', params, options, id);
  }

  setTaskPushNotificationConfig(params: Webhook, options?: RequestOptions, id?: number): Promise<Webhook> {
    return call(this, 'tasks/pushNotificationConfig/set', params, options, id);
  }

  getTaskPushNotificationConfig(params: WebhookQuery, options?: RequestOptions, id?: number): Promise<Webhook> {
    return call(this, 'tasks/pushNotificationConfig/get', params, options, id);
  }

  listTaskPushNotificationConfig(params: TaskIdParams, options?: RequestOptions, id?: number): Promise<Webhook[]> {
    return call(this, 'tasks/pushNotificationConfig/list', params, options, id);
  }

  async deleteTaskPushNotificationConfig(params: WebhookKey, options?: RequestOptions, id?: number): Promise<void> {
    await call(this, 'tasks/pushNotificationConfig/delete', params, options, id);
  }

  async callExtensionMethod<Params, Reply extends JSONRPCResponse>(
    method: string,
    params: Params,
    id: number,
    options?: RequestOptions,
  ): Promise<Reply> {
    return { jsonrpc: '2.0', id, result: await call(this, method, params, options, id) } as Reply;
  }
}

function post(
  { options: { endpoint, fetchImpl = fetch } }: JsonRpcTransport,
  request: object,
  accept: string,
  options: RequestOptions = {},
): Promise<Response> {
  const headers = { ...options.serviceParameters, 'Content-Type': 'application/json', Accept: accept };
  const body = JSON.stringify({ jsonrpc: '2.0', ...request });
  return fetchImpl(endpoint, { method: 'POST', headers, body, ...(options.signal && { signal: options.signal }) });
}

async function call<Result>(
  transport: JsonRpcTransport,
  method: string,
  params: unknown,
  options?: RequestOptions,
  id = transport.requestIdCounter++,
): Promise<Result> {
  const response = await post(transport, { method, params, id }, 'application/json', options);
  if (!response.ok) {
    const text = await response.text();
    const refusal = errorResponseIn(text);
    throw refusal?.jsonrpc
      ? toError(refusal)
      : new Error(`HTTP error for ${method}! Status: ${statusOf(response)}. Response: ${text}`);
  }
  const reply = (await response.json()) as JSONRPCSuccessResponse<Result> | JSONRPCErrorResponse;
  if (reply.id !== id)
    throw new Error(
      `JSON-RPC response ID mismatch for method ${method}. Expected ${String(id)}, got ${String(reply.id)}.`,
    );
  if ('error' in reply) throw toError(reply);
  return reply.result;
}

async function* stream(transport: JsonRpcTransport, method: string, params: unknown, options?: RequestOptions): Stream {
  const id = transport.requestIdCounter++;
  const response = await post(transport, { method, params, id }, 'text/event-stream', options);
  if (!response.ok) {
    const text = await response.text();
    const { error } = errorResponseIn(text) ?? {};
    const detail = error
      ? `RPC Error: ${error.message} (Code: ${String(error.code)})`
      : `Response: ${text || '(empty)'}`;
    throw new Error(`HTTP error establishing stream for ${method}: ${statusOf(response)}. ${detail}`);
  }
  if (!response.headers.get('Content-Type')?.startsWith('text/event-stream'))
    throw new Error(`Invalid response Content-Type for SSE stream for ${method}. Expected 'text/event-stream'.`);
  // 0.3 took events of any size.
  for await (const { data } of parseSseStream(response, Number.POSITIVE_INFINITY)) yield eventIn(data, id);
}

function eventIn(data: string, id: number): AgentExecutionEvent {
  const reply = JSON.parse(data) as SendStreamingMessageResponse;
  if (reply.id !== id)
    throw new Error(`JSON-RPC response ID mismatch in SSE event. Expected ${String(id)}, got ${String(reply.id)}.`);
  if ('error' in reply)
    throw Object.assign(new Error(`SSE event contained an error: ${describe(reply.error)}`), { cause: toError(reply) });
  if (reply.result === undefined)
    throw new Error(`SSE event JSON-RPC response is missing 'result' field. Data: ${data}`);
  return reply.result;
}

export class JsonRpcTransportFactory implements TransportFactory {
  static {
    Object.defineProperty(JsonRpcTransportFactory, 'name', { value: 'JSONRPC' });
  }

  readonly protocolName: string = 'JSONRPC';
  readonly options: { fetchImpl?: typeof fetch };

  constructor(options: { fetchImpl?: typeof fetch } = {}) {
    this.options = options;
  }

  async create(url: string, card: AgentCard): Promise<Transport> {
    const entry = newInterfaceOf(card, this.protocolName, url);
    return entry
      ? await connectNew(new SdkJsonRpcFactory(this.options), entry)
      : new JsonRpcTransport({ ...this.options, endpoint: url });
  }
}
