import type { ServerCallContext } from './context.js';
import type { AgentExecutionEvent, Message, Task, TaskArtifactUpdateEvent } from './values.js';

export interface TaskStore {
  save(task: Task, context?: ServerCallContext): Promise<void>;
  load(taskId: string, context?: ServerCallContext): Promise<Task | undefined>;
}

/** One store for all callers. The SDK's now keeps each user's tasks apart. */
export class InMemoryTaskStore implements TaskStore {
  readonly store: Map<string, Task> = new Map();

  load(taskId: string): Promise<Task | undefined> {
    const task = this.store.get(taskId);
    return Promise.resolve(task && { ...task });
  }

  save(task: Task): Promise<void> {
    this.store.set(task.id, { ...task });
    return Promise.resolve();
  }
}

/** Applies the events of one turn to its task, and saves the task after each. */
export class ResultManager {
  readonly taskStore: TaskStore;
  readonly context: ServerCallContext | undefined;
  readonly turn: { asked?: Message; answer?: Message; task?: Task } = {};

  constructor(taskStore: TaskStore, context?: ServerCallContext) {
    this.taskStore = taskStore;
    this.context = context;
  }

  setContext(userMessage: Message): void {
    this.turn.asked = userMessage;
  }

  async processEvent(event: AgentExecutionEvent): Promise<void> {
    const { turn, taskStore, context } = this;
    if (event.kind === 'message') {
      turn.answer = event;
    } else if (event.kind === 'task') {
      turn.task = { ...event };
      if (turn.asked && !holds(event, turn.asked)) turn.task.history = [turn.asked, ...(event.history ?? [])];
      await taskStore.save(turn.task, context);
    } else if (event.taskId) {
      const task = turn.task ?? (await taskStore.load(event.taskId, context));
      if (task?.id !== event.taskId) return;
      turn.task = task;
      applyUpdate(task, event);
      await taskStore.save(task, context);
    }
  }

  getFinalResult(): Message | Task | undefined {
    return this.turn.answer ?? this.turn.task;
  }

  getCurrentTask(): Task | undefined {
    return this.turn.task;
  }
}

export const holds = ({ history }: Task, { messageId }: Message): boolean =>
  (history ?? []).some((other) => other.messageId === messageId);

function applyUpdate(task: Task, event: AgentExecutionEvent): void {
  if (event.kind === 'artifact-update') addArtifact(task, event);
  if (event.kind !== 'status-update') return;
  const { message } = event.status;
  task.status = event.status;
  if (message && !holds(task, message)) task.history = [...(task.history ?? []), message];
}

function addArtifact(task: Task, { artifact, append }: TaskArtifactUpdateEvent): void {
  task.artifacts ??= [];
  const index = task.artifacts.findIndex(({ artifactId }) => artifactId === artifact.artifactId);
  const earlier = task.artifacts[index];
  if (!earlier) {
    task.artifacts.push(artifact);
  } else if (append) {
    earlier.parts.push(...artifact.parts);
    if (artifact.name) earlier.name = artifact.name;
    if (artifact.description) earlier.description = artifact.description;
    if (artifact.metadata) earlier.metadata = { ...earlier.metadata, ...artifact.metadata };
  } else {
    task.artifacts[index] = artifact;
  }
}
