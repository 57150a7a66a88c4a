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
