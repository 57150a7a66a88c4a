import { ServerCallContext as SdkCallContext, type User } from '@a2a-js/sdk/server';
import type { Message, Task } from './values.js';

export class ServerCallContext extends SdkCallContext {
  constructor(requestedExtensions?: string[], user?: User) {
    super({ ...(requestedExtensions && { requestedExtensions }), ...(user && { user }) });
  }
}

export class RequestContext {
  readonly userMessage: Message;
  readonly taskId: string;
  readonly contextId: string;
  readonly task?: Task;
  readonly referenceTasks?: Task[];
  readonly context?: ServerCallContext;

  constructor(
    userMessage: Message,
    taskId: string,
    contextId: string,
    task?: Task,
    referenceTasks?: Task[],
    context?: ServerCallContext,
  ) {
    this.userMessage = userMessage;
    this.taskId = taskId;
    this.contextId = contextId;
    if (task) this.task = task;
    if (referenceTasks) this.referenceTasks = referenceTasks;
    if (context) this.context = context;
  }
}
