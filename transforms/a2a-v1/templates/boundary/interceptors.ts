import type { RequestOptions } from '@a2a-js/sdk/client';
import type { AgentCard } from './card.js';
import type {
  AgentExecutionEvent,
  Message,
  MessageSendParams,
  Task,
  TaskIdParams,
  TaskQueryParams,
  Webhook,
  WebhookKey,
} from './values.js';

/** What each method of a client takes and gives. */
export interface Calls {
  getAgentCard: [undefined, AgentCard];
  sendMessage: [MessageSendParams, Message | Task];
  sendMessageStream: [MessageSendParams, AgentExecutionEvent];
  resubscribeTask: [TaskIdParams, AgentExecutionEvent];
  getTask: [TaskQueryParams, Task];
  cancelTask: [TaskIdParams, Task];
  setTaskPushNotificationConfig: [Webhook, Webhook];
  getTaskPushNotificationConfig: [TaskIdParams, Webhook];
  listTaskPushNotificationConfig: [TaskIdParams, Webhook[]];
  deleteTaskPushNotificationConfig: [WebhookKey, unknown];
}

export type Method = keyof Calls;
export type ClientCallInput<K extends Method = Method> = { [M in K]: { readonly method: M; value: Calls[M][0] } }[K];
export type ClientCallResult<K extends Method = Method> = { [M in K]: { readonly method: M; value: Calls[M][1] } }[K];

export interface BeforeArgs<K extends Method = Method> {
  readonly input: ClientCallInput<K>;
  readonly agentCard: AgentCard;
  earlyReturn?: ClientCallResult<K>;
  options?: RequestOptions;
}

export interface AfterArgs<K extends Method = Method> {
  readonly result: ClientCallResult<K>;
  readonly agentCard: AgentCard;
  earlyReturn?: boolean;
  options?: RequestOptions;
}

export interface CallInterceptor {
  before(args: BeforeArgs): Promise<void>;
  after(args: AfterArgs): Promise<void>;
}

interface Caller {
  agentCard: AgentCard;
  config?: { interceptors?: CallInterceptor[] } | undefined;
}

type Send<K extends Method, Results> = (value: Calls[K][0], options?: RequestOptions) => Results;

/** The interceptors that were asked, the last first. */
async function enter(interceptors: CallInterceptor[], args: BeforeArgs): Promise<CallInterceptor[]> {
  const entered: CallInterceptor[] = [];
  for (const interceptor of interceptors) {
    await interceptor.before(args);
    entered.unshift(interceptor);
    if (args.earlyReturn) break;
  }
  return entered;
}

/** Runs a call between its interceptors. One that answers early skips the call and the interceptors after it. */
export async function* intercept<K extends Method>(
  { agentCard, config }: Caller,
  input: ClientCallInput<K>,
  options: RequestOptions | undefined,
  send: Send<K, AsyncIterable<Calls[K][1]> | Promise<Calls[K][1]>[]>,
): AsyncGenerator<Calls[K][1], void, undefined> {
  const before: BeforeArgs<K> = { input, agentCard, ...(options && { options }) };
  const entered = await enter(config?.interceptors ?? [], before as BeforeArgs);
  for await (const value of before.earlyReturn
    ? [before.earlyReturn.value]
    : send(before.input.value, before.options)) {
    const after: AfterArgs<K> = {
      result: { method: input.method, value },
      agentCard,
      ...(before.options && { options: before.options }),
    };
    for (const interceptor of entered) if (!after.earlyReturn) await interceptor.after(after as AfterArgs);
    yield after.result.value;
    if (after.earlyReturn) return;
  }
}

export async function interceptOnce<K extends Method>(
  caller: Caller,
  input: ClientCallInput<K>,
  options: RequestOptions | undefined,
  send: Send<K, Promise<Calls[K][1]>>,
): Promise<Calls[K][1]> {
  const { value } = await intercept(caller, input, options, (given, others) => [send(given, others)]).next();
  return value as Calls[K][1];
}
