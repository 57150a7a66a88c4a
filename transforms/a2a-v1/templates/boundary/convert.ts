import type * as v1 from '@a2a-js/sdk';
import { duplicateInterfacesForLegacy, legacyPushNotificationToV1StreamResponse } from '@a2a-js/sdk/compat/v0_3';
import { parseLegacyAgentCard } from '@a2a-js/sdk/compat/v0_3/client';
import { V03PushNotificationSerializer } from '@a2a-js/sdk/compat/v0_3/server';
import type { AgentCard } from './card.js';
import { protocols } from './settings.js';
import type {
  AgentExecutionEvent,
  Message,
  MessageSendConfiguration,
  MessageSendParams,
  Part,
  PushNotificationConfig,
  Task,
  TaskPushNotificationConfig,
  TaskStatus,
} from './values.js';

/** 0.3 let through values that lack required fields. The SDK's converters throw on those. */
function completed(event: AgentExecutionEvent): object {
  const part = (value: Part): object => ({
    ...value,
    kind: value.kind ?? ['text', 'file', 'data'].find((key) => key in value),
  });
  const parts = (owner: { parts: Part[] }): object => ({ ...owner, parts: (owner.parts ?? []).map(part) });
  const message = (value: Message): object => ({
    ...parts(value),
    messageId: value.messageId || crypto.randomUUID(),
    role: value.role === 'user' ? 'user' : 'agent',
  });
  const status = (value: TaskStatus): object => ({ ...value, message: value.message && message(value.message) });
  if (event.kind === 'message') return message(event);
  const base = { ...event, contextId: event.contextId || (event.kind === 'task' ? event.id : event.taskId) };
  if (event.kind === 'artifact-update') return { ...base, artifact: parts(event.artifact) };
  if (event.kind === 'status-update') return { ...base, status: status(event.status) };
  return {
    ...base,
    status: status(event.status),
    history: event.history?.map(message),
    artifacts: event.artifacts?.map(parts),
  };
}

/** Through JSON, which drops what could never be sent, such as a function in metadata. */
export const toNewEvent = (event: AgentExecutionEvent): v1.StreamResponse =>
  legacyPushNotificationToV1StreamResponse(JSON.parse(JSON.stringify(completed(event))));

export const toNewTask = (task: Task): v1.Task => toNewEvent({ ...task, kind: 'task' }).payload?.value as v1.Task;

export const toNewMessage = (message: Message): v1.Message =>
  toNewEvent({ ...message, kind: 'message' }).payload?.value as v1.Message;

export function toOldEvent(response: v1.StreamResponse): AgentExecutionEvent {
  const event = JSON.parse(new V03PushNotificationSerializer().serialize(response).body) as AgentExecutionEvent;
  // 1.0 has no `final`. Its streams also end where the agent asks for input.
  if (event.kind === 'status-update' && event.status.state === 'input-required') event.final = true;
  return event;
}

export const toOldTask = (value: v1.Task): Task => toOldEvent({ payload: { $case: 'task', value } }) as Task;

export const toOldMessage = (value: v1.Message): Message =>
  toOldEvent({ payload: { $case: 'message', value } }) as Message;

export function toNewWebhook({
  taskId,
  pushNotificationConfig,
}: TaskPushNotificationConfig): v1.TaskPushNotificationConfig {
  const { id = '', url, token = '', authentication: given } = pushNotificationConfig;
  const authentication = given && { scheme: given.schemes[0] ?? '', credentials: given.credentials ?? '' };
  return { tenant: '', taskId, id, url, token, authentication };
}

export function toOldWebhook({
  id,
  url,
  token,
  authentication,
}: v1.TaskPushNotificationConfig): PushNotificationConfig {
  const config: PushNotificationConfig = { url };
  if (id) config.id = id;
  if (token) config.token = token;
  if (authentication)
    config.authentication = { schemes: [authentication.scheme], credentials: authentication.credentials };
  return config;
}

export function toNewRequest({ message, configuration = {}, metadata }: MessageSendParams): v1.SendMessageRequest {
  const { blocking, historyLength, acceptedOutputModes = [], pushNotificationConfig } = configuration;
  const taskPushNotificationConfig = pushNotificationConfig && toNewWebhook({ taskId: '', pushNotificationConfig });
  const options = {
    returnImmediately: blocking === false,
    historyLength,
    acceptedOutputModes,
    taskPushNotificationConfig,
  };
  return { tenant: '', message: toNewMessage(message), configuration: options, metadata };
}

export function toOldConfiguration(given: v1.SendMessageConfiguration): MessageSendConfiguration {
  const { returnImmediately, acceptedOutputModes, historyLength } = given;
  return { blocking: !returnImmediately, acceptedOutputModes, ...(historyLength !== undefined && { historyLength }) };
}

/** Lists each interface for every version that it answers. A signature covers the 0.3 form only, so none is kept. */
export function toNewCard(card: AgentCard): v1.AgentCard {
  const given: Partial<AgentCard> = card;
  const { capabilities = {}, defaultInputModes = [], defaultOutputModes = [], skills = [] } = given;
  const parsed = parseLegacyAgentCard({
    ...card,
    capabilities,
    defaultInputModes,
    defaultOutputModes,
    skills: skills.map((skill) => ({ ...skill, tags: skill.tags ?? [] })),
    signatures: [],
  });
  const interfaces = parsed.supportedInterfaces.map((entry) => ({
    ...entry,
    protocolVersion: entry.protocolBinding === 'GRPC' ? '0.3' : '1.0',
  }));
  const twice = protocols.keepOld ? interfaces.map(({ protocolBinding }) => protocolBinding) : [];
  return { ...parsed, supportedInterfaces: duplicateInterfacesForLegacy(interfaces, Array.from(new Set(twice))) };
}
