import type * as v1 from '@a2a-js/sdk';
import { LegacyA2AError } from '@a2a-js/sdk/compat/v0_3/server';
import type { A2ARequestHandler as SdkRequestHandler } from '@a2a-js/sdk/server';
import type { ServerCallContext } from './context.js';
import {
  toNewCard,
  toNewEvent,
  toNewMessage,
  toNewTask,
  toNewWebhook,
  toOldConfiguration,
  toOldMessage,
  toOldWebhook,
} from './convert.js';
import { A2AError, isA2AError } from './errors.js';
import type { A2ARequestHandler, Events } from './handler.js';
import type { MessageSendParams, PushNotificationConfig, TaskQueryParams } from './values.js';

/** Presents a 0.3 request handler to the SDK's transports. They carry no `final`, so `last` gets each event's. */
export function toSdkHandler(
  handler: A2ARequestHandler,
  version: '0.3' | '1.0',
  last = { final: false },
): SdkRequestHandler {
  const isNew = version === '1.0';
  // The mark tells the push sender which form to post.
  const webhook = (config: v1.TaskPushNotificationConfig): PushNotificationConfig => ({
    ...toOldWebhook(config),
    ...(isNew && { protocolVersion: version }),
  });
  const paramsOf = ({ message, configuration, metadata }: v1.SendMessageRequest): MessageSendParams => {
    if (!message) throw A2AError.invalidParams('message is required');
    const asked = isNew ? toOldMessage(message) : { extensions: [], ...toOldMessage(message) };
    const params: MessageSendParams = { message: asked, ...(metadata && { metadata }) };
    if (!configuration) return params;
    const config = configuration.taskPushNotificationConfig;
    return {
      ...params,
      configuration: {
        ...toOldConfiguration(configuration),
        ...(config && { pushNotificationConfig: webhook(config) }),
      },
    };
  };
  // Without a length, 1.0 gives the whole history and 0.3 gave none. A length of 0 means the opposite in each.
  const queryOf = (id: string, length?: number): TaskQueryParams => {
    if (length === (isNew ? 0 : undefined)) return { id };
    return { id, historyLength: length ?? Number.MAX_SAFE_INTEGER };
  };
  async function* stream(start: () => Events, context: ServerCallContext): Events<v1.StreamResponse> {
    let opened = !isNew;
    try {
      for await (const event of start()) {
        // A 1.0 stream opens with its task, which an executor need not publish again on a later turn.
        if (!opened && (event.kind === 'status-update' || event.kind === 'artifact-update')) {
          const task = await handler.getTask(queryOf(event.taskId), context).catch(() => undefined);
          yield toNewEvent({
            kind: 'task',
            id: event.taskId,
            contextId: event.contextId,
            ...task,
            status: { state: 'working' },
          });
        }
        opened = true;
        last.final = event.kind === 'status-update' && event.final;
        yield toNewEvent(event);
      }
    } catch (error) {
      throw toSdkError(error);
    }
  }

  return {
    // Transports read only capabilities and versions here. 0.3 answered wherever it was mounted, listed or not.
    getAgentCard: async () => ({
      ...toNewCard(await handler.getAgentCard()),
      supportedInterfaces: ['JSONRPC', 'HTTP+JSON', 'GRPC'].map((protocolBinding) => ({
        url: '',
        tenant: '',
        protocolBinding,
        protocolVersion: version,
      })),
    }),
    getAuthenticatedExtendedAgentCard: (_, context) =>
      call(() => handler.getAuthenticatedExtendedAgentCard(context), toNewCard),
    sendMessage: (request, context) =>
      call(
        () => handler.sendMessage(paramsOf(request), context),
        (result) => (result.kind === 'task' ? toNewTask(result) : toNewMessage(result)),
      ),
    sendMessageStream: (request, context) =>
      stream(() => handler.sendMessageStream(paramsOf(request), context), context),
    resubscribe: ({ id }, context) => stream(() => handler.resubscribe({ id }, context), context),
    getTask: ({ id, historyLength }, context) =>
      call(() => handler.getTask(queryOf(id, historyLength), context), toNewTask),
    cancelTask: ({ id }, context) => call(() => handler.cancelTask({ id }, context), toNewTask),
    listTasks: () => Promise.reject(LegacyA2AError.unsupportedOperation('This agent does not list tasks.')),
    createTaskPushNotificationConfig: (config, context) =>
      call(
        () =>
          handler.setTaskPushNotificationConfig(
            { taskId: config.taskId, pushNotificationConfig: webhook(config) },
            context,
          ),
        toNewWebhook,
      ),
    getTaskPushNotificationConfig: ({ taskId, id }, context) =>
      call(
        () => handler.getTaskPushNotificationConfig({ id: taskId, pushNotificationConfigId: id }, context),
        toNewWebhook,
      ),
    listTaskPushNotificationConfigs: ({ taskId }, context) =>
      call(
        () => handler.listTaskPushNotificationConfigs({ id: taskId }, context),
        (configs) => ({ configs: configs.map(toNewWebhook), nextPageToken: '' }),
      ),
    deleteTaskPushNotificationConfig: ({ taskId, id }, context) =>
      call(
        () => handler.deleteTaskPushNotificationConfig({ id: taskId, pushNotificationConfigId: id }, context),
        () => undefined,
      ),
  };
}

const toSdkError = (error: unknown): unknown =>
  isA2AError(error) ? new LegacyA2AError(error.code, error.message, error.data) : error;

async function call<Old, New>(run: () => Promise<Old>, convert: (result: Old) => New): Promise<New> {
  try {
    return convert(await run());
  } catch (error) {
    throw toSdkError(error);
  }
}
