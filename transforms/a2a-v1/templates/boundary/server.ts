export { UnauthenticatedUser, type User } from '@a2a-js/sdk/server';
export { RequestContext, ServerCallContext } from './context.js';
export { A2AError } from './errors.js';
export {
  type AgentExecutor,
  DefaultExecutionEventBus,
  DefaultExecutionEventBusManager,
  type ExecutionEventBus,
  type ExecutionEventBusManager,
  type ExecutionEventName,
  ExecutionEventQueue,
} from './events.js';
export { type A2ARequestHandler, DefaultRequestHandler, type ExtendedAgentCardProvider } from './handler.js';
export { JsonRpcTransportHandler } from './json-rpc.js';
export {
  DefaultPushNotificationSender,
  type DefaultPushNotificationSenderOptions,
  InMemoryPushNotificationStore,
  type PushNotificationSender,
  type PushNotificationStore,
} from './push.js';
export { InMemoryTaskStore, ResultManager, type TaskStore } from './tasks.js';
export type { AgentExecutionEvent } from './values.js';
