import { RequestContext, ServerCallContext } from './context.js';
import { A2AError, toRpcError } from './errors.js';
import { type ExecutionEventBus, ExecutionEventQueue } from './events.js';
import type { DefaultRequestHandler as Agent } from './handler.js';
import { report } from './settings.js';
import { holds, ResultManager } from './tasks.js';
import type { AgentExecutionEvent, Message, MessageSendParams, Task, TaskState, TaskStatus } from './values.js';

/** One run of the executor, from a caller's message to its last event. */
export interface Turn {
  taskId: string;
  queue: ExecutionEventQueue;
  results: ResultManager;
}

export const isOver = ({ status }: Task): boolean =>
  ['completed', 'failed', 'canceled', 'rejected'].includes(status.state);

export async function loadTask(agent: Agent, id: string, context?: ServerCallContext): Promise<Task> {
  const task = await agent.taskStore.load(id, context);
  if (!task) throw A2AError.taskNotFound(id);
  return task;
}

export function statusOf(
  state: TaskState,
  text: string,
  contextId: string,
  taskId?: string,
): TaskStatus & { message: Message } {
  const message: Message = {
    kind: 'message',
    role: 'agent',
    messageId: crypto.randomUUID(),
    parts: [{ kind: 'text', text }],
    contextId,
  };
  return { state, message: taskId ? { ...message, taskId } : message, timestamp: new Date().toISOString() };
}

async function requestFor(agent: Agent, message: Message, context?: ServerCallContext): Promise<RequestContext> {
  const task = message.taskId ? await loadTask(agent, message.taskId, context) : undefined;
  if (task) {
    if (isOver(task))
      throw A2AError.invalidRequest(
        `Task ${task.id} is in a terminal state (${task.status.state}) and cannot be modified.`,
      );
    task.history = [...(task.history ?? []), message];
    await agent.taskStore.save(task, context);
  }
  const found = await Promise.all((message.referenceTaskIds ?? []).map((id) => agent.taskStore.load(id, context)));
  const references = found.length > 0 ? found.flatMap((other) => other ?? []) : undefined;
  const [taskId = crypto.randomUUID()] = [message.taskId].filter(Boolean);
  const [contextId = crypto.randomUUID()] = [message.contextId, task?.contextId].filter(Boolean);
  return new RequestContext(
    { ...message, contextId, taskId },
    taskId,
    contextId,
    task,
    references,
    await withKnownExtensions(agent, context),
  );
}

async function withKnownExtensions(agent: Agent, context?: ServerCallContext): Promise<ServerCallContext | undefined> {
  if (!context?.requestedExtensions) return context;
  const offered = ((await agent.getAgentCard()).capabilities.extensions ?? []).map(({ uri }) => uri);
  return new ServerCallContext(
    context.requestedExtensions.filter((uri) => offered.includes(uri)),
    context.user,
  );
}

export async function startTurn(
  agent: Agent,
  params: MessageSendParams,
  streaming: boolean,
  context?: ServerCallContext,
): Promise<Turn> {
  if (!params.message.messageId)
    throw A2AError.invalidParams(`message.messageId is required${streaming ? ' for streaming' : ''}.`);
  const results = new ResultManager(agent.taskStore, context);
  results.setContext(params.message);
  const request = await requestFor(agent, params.message, context);
  const webhook = params.configuration?.pushNotificationConfig;
  if (webhook) await agent.pushNotificationStore?.save(request.taskId, webhook);
  const bus = agent.eventBusManager.createOrGetByTaskId(request.taskId);
  const queue = new ExecutionEventQueue(bus);
  agent.agentExecutor.execute(request, bus).catch((error: unknown) => {
    report(`Agent execution failed for message ${params.message.messageId}`, error);
    publishFailure(bus, request, `Agent execution error: ${toRpcError(error).message}`, streaming);
  });
  return { taskId: request.taskId, queue, results };
}

function publishFailure(bus: ExecutionEventBus, request: RequestContext, text: string, streaming: boolean): void {
  const { task, contextId, userMessage } = request;
  const id = task?.id ?? crypto.randomUUID();
  const status = statusOf('failed', text, contextId, task?.id);
  const history = [...(task?.history ?? []), ...(task && holds(task, userMessage) ? [] : [userMessage])];
  if (!streaming) bus.publish({ kind: 'task', id, contextId, status, history });
  bus.publish({ kind: 'status-update', taskId: id, contextId, status, final: true });
  if (!streaming) bus.finished();
}

/** Stores each event, and tells the task's webhooks, before passing it on. */
export async function* eventsOf(agent: Agent, turn: Turn): AsyncGenerator<AgentExecutionEvent, void, undefined> {
  try {
    for await (const event of turn.queue.events()) {
      await turn.results.processEvent(event);
      await notify(agent, event.kind === 'task' ? event.id : event.taskId, turn.results.context);
      yield event;
    }
  } finally {
    agent.eventBusManager.cleanupByTaskId(turn.taskId);
  }
}

async function notify(agent: Agent, taskId?: string, context?: ServerCallContext): Promise<void> {
  if (!(agent.pushNotificationSender && taskId)) return;
  const failed = (error: unknown): void => {
    report(`Could not send a push notification for task ${taskId}`, error);
  };
  try {
    const task = await agent.taskStore.load(taskId, context);
    if (task) Promise.resolve(agent.pushNotificationSender.send(task)).catch(failed);
  } catch (error) {
    failed(error);
  }
}

export async function finishTurn(
  agent: Agent,
  turn: Turn,
  onEvent?: (event: AgentExecutionEvent) => void,
): Promise<void> {
  for await (const event of eventsOf(agent, turn)) onEvent?.(event);
}

/** Answers with the first result, while the turn goes on. */
export function firstResultOf(agent: Agent, turn: Turn): Promise<Message | Task> {
  return new Promise((resolve, reject) => {
    const answer = (): void => {
      const result = turn.results.getFinalResult();
      if (result) resolve(result);
    };
    finishTurn(agent, turn, answer)
      .then(
        () => {
          reject(A2AError.internalError('Execution finished before a message or task was produced.'));
        },
        async (error: Error) => {
          reject(error);
          report(`Event processing failed for task ${turn.taskId}`, error);
          const task = turn.results.getCurrentTask();
          if (!task) return;
          const status = statusOf('failed', `Event processing loop failed: ${error.message}`, task.contextId, task.id);
          await turn.results.processEvent({
            kind: 'status-update',
            taskId: task.id,
            contextId: task.contextId,
            status,
            final: true,
          });
        },
      )
      .catch((error: unknown) => {
        report(`Could not mark task ${turn.taskId} as failed`, error);
      });
  });
}
