import { isV1JsonRpcMethod } from '@a2a-js/sdk/compat/v0_3';
import { JsonRpcTransportHandler as SdkTransportHandler } from '@a2a-js/sdk/server';
import { ServerCallContext } from './context.js';
import type { A2ARequest, JSONRPCRequest, JSONRPCResponse } from './envelopes.js';
import { A2AError, toRpcError } from './errors.js';
import type { A2ARequestHandler, Events } from './handler.js';
import { toSdkHandler } from './new-callers.js';
import { protocols } from './settings.js';

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Whether a request is for the SDK to answer, in protocol 1.0. */
export function isNewRequest(body: unknown): boolean {
  const { method = '' } = (body ?? {}) as Partial<JSONRPCRequest>;
  return !protocols.keepOld || (protocols.serveNew && isV1JsonRpcMethod(method));
}

/** Hands 0.3 requests to the handler as they came, and has the SDK translate those of 1.0. */
export class JsonRpcTransportHandler {
  readonly requestHandler: A2ARequestHandler;

  constructor(requestHandler: A2ARequestHandler) {
    this.requestHandler = requestHandler;
  }

  async handle(body: unknown, context?: ServerCallContext): Promise<JSONRPCResponse | Events<JSONRPCResponse>> {
    let id: JSONRPCResponse['id'] = null;
    try {
      const request = parse(body);
      id = request.id ?? null;
      if (isNewRequest(request)) {
        const sdk = new SdkTransportHandler(toSdkHandler(this.requestHandler, '1.0'));
        return (await sdk.handle({ ...request }, context ?? new ServerCallContext())) as
          | JSONRPCResponse
          | Events<JSONRPCResponse>;
      }
      validate(request);
      const result = await dispatch(this.requestHandler, request, context);
      return isStream(result) ? inEnvelopes(result, id) : ({ jsonrpc: '2.0', id, result } as JSONRPCResponse);
    } catch (error) {
      return { jsonrpc: '2.0', id, error: toRpcError(error) };
    }
  }
}

const isStream = (result: unknown): result is Events => isRecord(result) && Symbol.asyncIterator in result;

function parse(body: unknown): A2ARequest {
  if (typeof body === 'object' && body !== null) return body as A2ARequest;
  if (typeof body !== 'string') throw A2AError.parseError('Invalid request body type.');
  try {
    return JSON.parse(body) as A2ARequest;
  } catch (error) {
    throw A2AError.parseError(toRpcError(error).message);
  }
}

function validate({
  jsonrpc,
  id = null,
  method,
  params,
}: {
  jsonrpc?: unknown;
  id?: unknown;
  method?: unknown;
  params?: unknown;
}): void {
  const hasValidId = id === null || typeof id === 'string' || Number.isInteger(id);
  if (jsonrpc !== '2.0' || !hasValidId || typeof method !== 'string' || method === '')
    throw A2AError.invalidRequest('Invalid JSON-RPC Request.');
  if (method !== 'agent/getAuthenticatedExtendedCard' && (!isRecord(params) || '' in params))
    throw A2AError.invalidParams('Invalid method parameters.');
}

async function dispatch(
  handler: A2ARequestHandler,
  request: A2ARequest,
  context?: ServerCallContext,
): Promise<unknown> {
  const method: string = request.method;
  const streams = method === 'message/stream' || method === 'tasks/resubscribe';
  if (streams && !(await handler.getAgentCard()).capabilities.streaming)
    throw A2AError.unsupportedOperation(`Method ${method} requires streaming capability.`);
  switch (request.method) {
    case 'message/send':
      return handler.sendMessage(request.params, context);
    case 'message/stream':
      return handler.sendMessageStream(request.params, context);
    case 'tasks/resubscribe':
      return handler.resubscribe(request.params, context);
    case 'tasks/get':
      return handler.getTask(request.params, context);
    case 'tasks/cancel':
      return handler.cancelTask(request.params, context);
    case 'tasks/pushNotificationConfig/set':
      return handler.setTaskPushNotificationConfig(request.params, context);
    case 'tasks/pushNotificationConfig/get':
      return handler.getTaskPushNotificationConfig(request.params, context);
    case 'tasks/pushNotificationConfig/list':
      return handler.listTaskPushNotificationConfigs(request.params, context);
    case 'tasks/pushNotificationConfig/delete':
      await handler.deleteTaskPushNotificationConfig(request.params, context);
      return null;
    case 'agent/getAuthenticatedExtendedCard':
      return handler.getAuthenticatedExtendedAgentCard(context);
    default:
      throw A2AError.methodNotFound(method);
  }
}

async function* inEnvelopes(events: Events, id: JSONRPCResponse['id']): Events<JSONRPCResponse> {
  for await (const result of events) yield { jsonrpc: '2.0', id, result };
}
