import { DefaultExecutionEventBus as SdkEventBus } from '@a2a-js/sdk/server';
import type { RequestContext } from './context.js';
import type { AgentExecutionEvent } from './values.js';

export type ExecutionEventName = 'event' | 'finished';

export interface ExecutionEventBus {
  publish(event: AgentExecutionEvent): void;
  finished(): void;
  on(name: ExecutionEventName, listener: (event: AgentExecutionEvent) => void): this;
  off(name: ExecutionEventName, listener: (event: AgentExecutionEvent) => void): this;
  once(name: ExecutionEventName, listener: (event: AgentExecutionEvent) => void): this;
  removeAllListeners(name?: ExecutionEventName): this;
}

export interface AgentExecutor {
  execute: (requestContext: RequestContext, eventBus: ExecutionEventBus) => Promise<void>;
  cancelTask: (taskId: string, eventBus: ExecutionEventBus) => Promise<void>;
}

type BusClass = new () => EventTarget & ExecutionEventBus;

const AnyEventBus: new () => EventTarget = SdkEventBus;
const EventBus: BusClass = AnyEventBus as BusClass;

/** The SDK's bus never looks at an event, so it only needs the 0.3 types. */
export class DefaultExecutionEventBus extends EventBus {}

export interface ExecutionEventBusManager {
  createOrGetByTaskId(taskId: string): ExecutionEventBus;
  getByTaskId(taskId: string): ExecutionEventBus | undefined;
  cleanupByTaskId(taskId: string): void;
}

export class DefaultExecutionEventBusManager implements ExecutionEventBusManager {
  readonly taskIdToBus: Map<string, ExecutionEventBus> = new Map();

  createOrGetByTaskId(taskId: string): ExecutionEventBus {
    const bus = this.taskIdToBus.get(taskId) ?? new DefaultExecutionEventBus();
    this.taskIdToBus.set(taskId, bus);
    return bus;
  }

  getByTaskId(taskId: string): ExecutionEventBus | undefined {
    return this.taskIdToBus.get(taskId);
  }

  cleanupByTaskId(taskId: string): void {
    this.taskIdToBus.get(taskId)?.removeAllListeners();
    this.taskIdToBus.delete(taskId);
  }
}

/** Ends at a message, a `final` update or `finished()`. The SDK's queue now goes by the task's state instead. */
export class ExecutionEventQueue {
  readonly events: () => AsyncGenerator<AgentExecutionEvent, void, undefined>;
  readonly stop: () => void;

  constructor(bus: ExecutionEventBus) {
    const waiting: AgentExecutionEvent[] = [];
    let open = true;
    let wake: (() => void) | undefined;
    const add = (event: AgentExecutionEvent): void => {
      waiting.push(event);
      wake?.();
    };
    const stop = (): void => {
      open = false;
      wake?.();
      bus.off('event', add);
      bus.off('finished', stop);
    };
    bus.on('event', add);
    bus.on('finished', stop);
    this.stop = stop;
    this.events = async function* () {
      while (open || waiting.length > 0) {
        const event = waiting.shift();
        if (event) yield event;
        else
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        if (event && endsTurn(event)) break;
      }
      stop();
    };
  }
}

const endsTurn = (event: AgentExecutionEvent): boolean =>
  event.kind === 'message' || (event.kind === 'status-update' && event.final);
