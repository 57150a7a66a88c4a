import { AGENT_CARD_PATH, type AgentCard, type Message, type Task, type TaskPushNotificationConfig } from '@a2a-js/sdk';
import {
  type Client,
  ClientFactory,
  type ClientFactoryOptions,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { isJsonRpcError, toJsonRpcError } from '@a2a-js/sdk/errors';

/** Lets clients call agents that still speak protocol 0.3. */
const legacyCompat = { enabled: true };

export interface A2AClientOptions {
  agentCardPath?: string | undefined;
  fetchImpl?: typeof fetch | undefined;
}

export function createCardResolver({ fetchImpl }: A2AClientOptions = {}): DefaultAgentCardResolver {
  return new DefaultAgentCardResolver({ ...(fetchImpl && { fetchImpl }), legacyCompat });
}

export function clientOptions({ fetchImpl }: A2AClientOptions = {}): ClientFactoryOptions {
  const options = { ...(fetchImpl && { fetchImpl }), legacyCompat };
  return {
    cardResolver: new DefaultAgentCardResolver(options),
    transports: [new JsonRpcTransportFactory(options), new RestTransportFactory(options)],
  };
}

/** Connects to an agent, given its card or the URL under which its card is served. */
export function createClient(agent: AgentCard | string, options: A2AClientOptions = {}): Promise<Client> {
  const factory = new ClientFactory(clientOptions(options));
  if (typeof agent !== 'string') return factory.createFromAgentCard(agent);
  const path = (options.agentCardPath ?? AGENT_CARD_PATH).replace(/^\//, '');
  return factory.createFromUrl(`${agent.replace(/\/$/, '')}/${path}`, '');
}

export interface JSONRPCError {
  code: number;
  message: string;
  data?: Record<string, unknown>;
}

export interface JSONRPCMessage {
  jsonrpc?: '2.0';
  id?: string | number | null;
}

export interface JSONRPCErrorResponse extends JSONRPCMessage {
  error: JSONRPCError;
}

export interface JSONRPCRequest extends JSONRPCMessage {
  method: string;
  params?: Record<string, unknown>;
}

export interface JSONRPCSuccessResponse extends JSONRPCMessage {
  result: Record<string, unknown>;
}

export type JSONRPCResponse = JSONRPCErrorResponse | (JSONRPCMessage & { result: unknown });

export type Reply<Result> = { result: Result } | JSONRPCErrorResponse;

export type SendMessageResponse = Reply<Message | Task>;

export type SendMessageSuccessResponse = { result: Message | Task };

export type GetTaskResponse = Reply<Task>;

export type GetTaskSuccessResponse = { result: Task };

export type CancelTaskResponse = Reply<Task>;

export type CancelTaskSuccessResponse = { result: Task };

export type SetTaskPushNotificationConfigResponse = Reply<TaskPushNotificationConfig>;

export type GetTaskPushNotificationConfigResponse = Reply<TaskPushNotificationConfig>;

export function toResult<Result>(result: Result): { result: Result; error?: undefined } {
  return { result };
}

function toErrorBody(code: number, message: string, data: JSONRPCError['data'] | unknown[]): JSONRPCError {
  if (data === undefined) return { code, message };
  return { code, message, data: Array.isArray(data) ? { details: data } : data };
}

/** An agent's refusal, as a value. Any other failure, such as a network fault, still throws. */
export function toRefusal(error: unknown): JSONRPCErrorResponse & { result?: undefined } {
  if (!isJsonRpcError(error)) throw error;
  return { error: toErrorBody(error.envelopeCode, error.message, error.data) };
}

/** What a JSON-RPC response says of an error of our own. */
export function errorBodyOf(error: unknown): JSONRPCError {
  const { code, message, data } = toJsonRpcError(error);
  return toErrorBody(code, message, data);
}

/** An agent's answer or its refusal. */
export async function toReply<Result>(call: Promise<Result>): Promise<Reply<Result>> {
  try {
    return { result: await call };
  } catch (error) {
    return toRefusal(error);
  }
}
