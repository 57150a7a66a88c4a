import type { AgentCard } from './card.js';
import type { ServerCallContext } from './context.js';
import { A2AError } from './errors.js';
import {
  type AgentExecutor,
  DefaultExecutionEventBusManager,
  type ExecutionEventBusManager,
  ExecutionEventQueue,
} from './events.js';
import {
  DefaultPushNotificationSender,
  InMemoryPushNotificationStore,
  type PushNotificationSender,
  type PushNotificationStore,
} from './push.js';
import { ResultManager, type TaskStore } from './tasks.js';
import { eventsOf, finishTurn, firstResultOf, isOver, loadTask, startTurn, statusOf } from './turn.js';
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

export type Events<Event = AgentExecutionEvent> = AsyncGenerator<Event, void, undefined>;

export interface A2ARequestHandler {
  getAgentCard(): Promise<AgentCard>;
  getAuthenticatedExtendedAgentCard(context?: ServerCallContext): Promise<AgentCard>;
  sendMessage(params: MessageSendParams, context?: ServerCallContext): Promise<Message | Task>;
  sendMessageStream(params: MessageSendParams, context?: ServerCallContext): Events;
  getTask(params: TaskQueryParams, context?: ServerCallContext): Promise<Task>;
  cancelTask(params: TaskIdParams, context?: ServerCallContext): Promise<Task>;
  resubscribe(params: TaskIdParams, context?: ServerCallContext): Events<Exclude<AgentExecutionEvent, Message>>;
  setTaskPushNotificationConfig(params: Webhook, context?: ServerCallContext): Promise<Webhook>;
  getTaskPushNotificationConfig(params: WebhookQuery, context?: ServerCallContext): Promise<Webhook>;
  listTaskPushNotificationConfigs(params: TaskIdParams, context?: ServerCallContext): Promise<Webhook[]>;
  deleteTaskPushNotificationConfig(params: WebhookKey, context?: ServerCallContext): Promise<void>;
}

export type ExtendedAgentCardProvider = (context?: ServerCallContext) => Promise<AgentCard>;

/**
 * Runs tasks by the rules of 0.3. The SDK's own handler has others, which no option turns off: it ignores `final`,
 * refuses some orders of events, merges metadata into stored tasks, and stops listening when `execute` returns.
 */
export class DefaultRequestHandler implements A2ARequestHandler {
  readonly agentCard: AgentCard;
  readonly taskStore: TaskStore;
  readonly agentExecutor: AgentExecutor;
  readonly eventBusManager: ExecutionEventBusManager;
  readonly pushNotificationStore?: PushNotificationStore;
  readonly pushNotificationSender?: PushNotificationSender;
  readonly extendedAgentCardProvider: AgentCard | ExtendedAgentCardProvider | undefined;

  constructor(
    agentCard: AgentCard,
    taskStore: TaskStore,
    agentExecutor: AgentExecutor,
    eventBusManager: ExecutionEventBusManager = new DefaultExecutionEventBusManager(),
    pushNotificationStore?: PushNotificationStore,
    pushNotificationSender?: PushNotificationSender,
    extendedAgentCardProvider?: AgentCard | ExtendedAgentCardProvider,
  ) {
    this.agentCard = agentCard;
    this.taskStore = taskStore;
    this.agentExecutor = agentExecutor;
    this.eventBusManager = eventBusManager;
    this.extendedAgentCardProvider = extendedAgentCardProvider;
    if (!agentCard.capabilities?.pushNotifications) return;
    this.pushNotificationStore = pushNotificationStore ?? new InMemoryPushNotificationStore();
    this.pushNotificationSender =
      pushNotificationSender ?? new DefaultPushNotificationSender(this.pushNotificationStore);
  }

  getAgentCard(): Promise<AgentCard> {
    return Promise.resolve(this.agentCard);
  }

  async getAuthenticatedExtendedAgentCard(context?: ServerCallContext): Promise<AgentCard> {
    const { agentCard, extendedAgentCardProvider: extended } = this;
    if (!agentCard.supportsAuthenticatedExtendedCard)
      throw A2AError.unsupportedOperation('Agent does not support authenticated extended card.');
    if (!extended) throw A2AError.authenticatedExtendedCardNotConfigured();
    if (typeof extended === 'function') return await extended(context);
    return context?.user?.isAuthenticated ? extended : agentCard;
  }

  async sendMessage(params: MessageSendParams, context?: ServerCallContext): Promise<Message | Task> {
    const turn = await startTurn(this, params, false, context);
    if (params.configuration?.blocking === false) return firstResultOf(this, turn);
    await finishTurn(this, turn);
    const result = turn.results.getFinalResult();
    if (!result) throw A2AError.internalError('Agent execution finished without a result, and no task context found.');
    return result;
  }

  async *sendMessageStream(params: MessageSendParams, context?: ServerCallContext): Events {
    yield* eventsOf(this, await startTurn(this, params, true, context));
  }

  async getTask({ id, historyLength = -1 }: TaskQueryParams, context?: ServerCallContext): Promise<Task> {
    const task = await loadTask(this, id, context);
    if (historyLength < 0) return { ...task, history: [] };
    return task.history ? { ...task, history: task.history.slice(-historyLength) } : task;
  }

  async cancelTask({ id }: TaskIdParams, context?: ServerCallContext): Promise<Task> {
    const task = await loadTask(this, id, context);
    if (isOver(task)) throw A2AError.taskNotCancelable(id);
    const bus = this.eventBusManager.getByTaskId(id);
    if (bus) {
      const queue = new ExecutionEventQueue(bus);
      await this.agentExecutor.cancelTask(id, bus);
      await finishTurn(this, { taskId: id, queue, results: new ResultManager(this.taskStore, context) });
    } else {
      const status = statusOf('canceled', 'Task cancellation requested by user.', task.contextId, task.id);
      await this.taskStore.save({ ...task, status, history: [...(task.history ?? []), status.message] }, context);
    }
    const latest = await loadTask(this, id, context);
    if (latest.status.state !== 'canceled') throw A2AError.taskNotCancelable(id);
    return latest;
  }

  async *resubscribe({ id }: TaskIdParams, context?: ServerCallContext): Events<Exclude<AgentExecutionEvent, Message>> {
    if (!this.agentCard.capabilities.streaming)
      throw A2AError.unsupportedOperation('Streaming (and thus resubscription) is not supported.');
    const task = await loadTask(this, id, context);
    yield task;
    const bus = isOver(task) ? undefined : this.eventBusManager.getByTaskId(id);
    if (!bus) return;
    const queue = new ExecutionEventQueue(bus);
    try {
      for await (const event of queue.events()) {
        if (event.kind !== 'message' && (event.kind === 'task' ? event.id : event.taskId) === id) yield event;
      }
    } finally {
      queue.stop();
    }
  }

  async setTaskPushNotificationConfig(params: Webhook, context?: ServerCallContext): Promise<Webhook> {
    const { taskId, pushNotificationConfig: config } = params;
    const store = await webhooksOf(this, taskId, context);
    if (!config.id) config.id = taskId;
    await store.save(taskId, config);
    return params;
  }

  async getTaskPushNotificationConfig(params: WebhookQuery, context?: ServerCallContext): Promise<Webhook> {
    const { id: taskId } = params;
    const [wanted = taskId] = [params.pushNotificationConfigId].filter(Boolean);
    const configs = (await (await webhooksOf(this, taskId, context)).load(taskId)) ?? [];
    const config = configs.find(({ id }) => id === wanted);
    if (config) return { taskId, pushNotificationConfig: config };
    const which = configs.length > 0 ? ` with id '${wanted}'` : '';
    throw A2AError.internalError(`Push notification config${which} not found for task ${taskId}.`);
  }

  async listTaskPushNotificationConfigs({ id: taskId }: TaskIdParams, context?: ServerCallContext): Promise<Webhook[]> {
    const configs = (await (await webhooksOf(this, taskId, context)).load(taskId)) ?? [];
    return configs.map((pushNotificationConfig) => ({ taskId, pushNotificationConfig }));
  }

  async deleteTaskPushNotificationConfig(params: WebhookKey, context?: ServerCallContext): Promise<void> {
    await (await webhooksOf(this, params.id, context)).delete(params.id, params.pushNotificationConfigId);
  }
}

/** The store of webhooks, for a caller who may see the task. */
async function webhooksOf(
  agent: DefaultRequestHandler,
  taskId: string,
  context?: ServerCallContext,
): Promise<PushNotificationStore> {
  if (!agent.pushNotificationStore) throw A2AError.pushNotificationNotSupported();
  await loadTask(agent, taskId, context);
  return agent.pushNotificationStore;
}
