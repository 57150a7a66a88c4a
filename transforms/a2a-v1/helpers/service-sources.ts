// Helpers that need the SDK's client, server or Express entry points. Each is a module of its own, so that code which
// only builds messages loads none of them.

const when = (condition: boolean, text: string): string => (condition ? text : '');

const legacyCompat = (compat: boolean, purpose: string): string =>
  when(compat, `/** ${purpose} */\nconst legacyCompat = { enabled: true };`);

export const clientSource = (compat: boolean): string => `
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

${legacyCompat(compat, 'Lets clients call agents that still speak protocol 0.3.')}

export interface A2AClientOptions {
  agentCardPath?: string | undefined;
  fetchImpl?: typeof fetch | undefined;
}

export function createCardResolver({ fetchImpl }: A2AClientOptions = {}): DefaultAgentCardResolver {
  return new DefaultAgentCardResolver({ ...(fetchImpl && { fetchImpl })${when(compat, ', legacyCompat')} });
}

export function clientOptions({ fetchImpl }: A2AClientOptions = {}): ClientFactoryOptions {
  const options = { ...(fetchImpl && { fetchImpl })${when(compat, ', legacyCompat')} };
  return {
    cardResolver: new DefaultAgentCardResolver(options),
    transports: [new JsonRpcTransportFactory(options), new RestTransportFactory(options)],
  };
}

/** Connects to an agent, given its card or the URL under which its card is served. */
export function createClient(agent: AgentCard | string, options: A2AClientOptions = {}): Promise<Client> {
  const factory = new ClientFactory(clientOptions(options));
  if (typeof agent !== 'string') return factory.createFromAgentCard(agent);
  const path = (options.agentCardPath ?? AGENT_CARD_PATH).replace(/^\\//, '');
  return factory.createFromUrl(\`\${agent.replace(/\\/$/, '')}/\${path}\`, '');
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
`;

export const serverSource = (): string => `
import { createLegacyAwarePushNotificationSender } from '@a2a-js/sdk/compat/v0_3/server';
import { JsonRpcTransportError } from '@a2a-js/sdk/errors';
import {
  AgentEvent,
  type AgentExecutionEvent,
  InMemoryPushNotificationStore,
  type PushNotificationSender,
  type PushNotificationStore,
} from '@a2a-js/sdk/server';

/** A push store, and a sender that posts to each webhook in the protocol version that it was registered with. */
export function pushStoreAndSender(
  store: PushNotificationStore = new InMemoryPushNotificationStore(),
): [PushNotificationStore, PushNotificationSender] {
  return [store, createLegacyAwarePushNotificationSender(store)];
}

/** Wraps an event of any kind for the bus. */
export function toAgentEvent(event: AgentExecutionEvent['data']): AgentExecutionEvent {
  if ('messageId' in event) return AgentEvent.message(event);
  if ('artifact' in event) return AgentEvent.artifactUpdate(event);
  return 'id' in event ? AgentEvent.task(event) : AgentEvent.statusUpdate(event);
}

/** An error that reaches the caller with a JSON-RPC code of our choosing. */
export function createRpcError(code: number, message: string, data?: Record<string, unknown>): JsonRpcTransportError {
  return new JsonRpcTransportError({ jsonrpc: '2.0', id: null, error: { code, message, ...(data && { data }) } });
}
`;

export const expressSource = (compat: boolean): string => `
import { AGENT_CARD_PATH } from '@a2a-js/sdk';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from 'express';

${legacyCompat(compat, 'Keeps serving callers that still speak protocol 0.3.')}

export interface AgentRoutes {
  requestHandler: A2ARequestHandler;
  userBuilder?: UserBuilder | undefined;
}

const answerBadJson: ErrorRequestHandler = (error, _request, response, next) => {
  if (!(error instanceof SyntaxError && 'body' in error)) return next(error);
  response.status(400).json({ jsonrpc: '2.0', id: null, error: { code: -32700, message: 'Invalid JSON payload.' } });
};

/** Serves an agent's JSON-RPC endpoint and its card. The middlewares run before both, and see a parsed body. */
export function mountAgent(
  app: Express,
  { requestHandler, userBuilder = UserBuilder.noAuthentication }: AgentRoutes,
  basePath = '',
  middlewares: (RequestHandler | ErrorRequestHandler)[] = [],
  cardPath: string = AGENT_CARD_PATH,
): Express {
  const router = express.Router();
  router.use(express.json(), answerBadJson, ...middlewares);
  router.use(jsonRpcHandler({ requestHandler, userBuilder${when(compat, ', legacyCompat')} }));
  router.use(\`/\${cardPath}\`, agentCardHandler({ agentCardProvider: requestHandler${when(compat, ', legacyCompat')} }));
  app.use(basePath, router);
  return app;
}
`;
