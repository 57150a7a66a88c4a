import type { Answer } from '../../kit/http-calls.js';
import { isRunning, taskIn } from './aspects.js';

export type Card = {
  readonly url?: string;
  readonly capabilities?: { streaming?: boolean; pushNotifications?: boolean };
  readonly skills?: readonly { examples?: string[] }[];
  readonly additionalInterfaces?: readonly { url: string }[];
  readonly supportedInterfaces?: readonly { protocolBinding: string; protocolVersion: string }[];
};
/** A method's names in 0.3 and in 1.0. */
type Method = readonly [string, string];
export type Call = (method: Method, occasion: string, params: object, racing?: boolean) => Promise<Answer | undefined>;

const SEND: Method = ['message/send', 'SendMessage'];
const STREAM: Method = ['message/stream', 'SendStreamingMessage'];
const WEBHOOK = { id: 'sdkshift-webhook', url: 'https://webhook.invalid/', token: 'sdkshift' };

/** Makes the calls in one protocol's words. Resolves with whether a task that has a webhook came to rest. */
export async function makeCalls(call: Call, { capabilities, skills }: Card, isNew: boolean): Promise<boolean> {
  const say = <Value>(old: Value, current: Value): Value => (isNew ? current : old);
  const examples = skills?.flatMap((skill) => skill.examples?.[0] ?? []) ?? [];
  let count = 0;
  const turn = (fields = {}, configuration?: object, text = examples[0] ?? 'Hello'): object => {
    const sender = say<object>({ kind: 'message', role: 'user' }, { role: 'ROLE_USER' });
    const parts = [say<object>({ kind: 'text', text }, { text })];
    return { message: { ...sender, messageId: `sdkshift-${++count}`, parts, ...fields }, configuration };
  };
  for (const method of capabilities?.streaming ? [SEND, STREAM] : [SEND]) {
    const contextId = `sdkshift-context-${count}`;
    const { id, state } = taskIn(await call(method, 'as a first turn', turn({ contextId })));
    await call(method, 'as a second turn', turn({ contextId, taskId: state?.endsWith('required') ? id : undefined }));
  }
  for (const text of examples.slice(1, 4)) await call(SEND, `saying example ${count}`, turn({}, undefined, text));
  const [data, file] = [{ data: { count: 1 } }, { kind: 'file', file: { bytes: 'aGk=', mimeType: 'text/plain' } }];
  const parts = say<object>([{ kind: 'data', ...data }, file], [data, { raw: 'aGk=', mediaType: 'text/plain' }]);
  await call(SEND, 'with data and a file', turn({ parts }));
  const push = capabilities?.pushNotifications && {
    [say('pushNotificationConfig', 'taskPushNotificationConfig')]: WEBHOOK,
  };
  const waited = taskIn(await call(SEND, 'with a configuration that has no `blocking`', turn({}, { ...push })));
  const atOnce = say<object>({ blocking: false }, { returnImmediately: true });
  const started = taskIn(await call(SEND, 'without waiting', turn({}, atOnce), true));

  // An agent that hangs still has a task to ask about, and one that only sends messages must still refuse.
  const id = waited.id ?? started.id ?? 'sdkshift-unknown';
  const racing = isRunning(waited.state) || (!waited.id && started.id !== undefined);
  await call(['tasks/get', 'GetTask'], 'for its task', { id, historyLength: 10 }, racing);
  if (push) {
    const params = { taskId: id, ...say<object>(push, WEBHOOK) };
    await call(['tasks/pushNotificationConfig/set', 'CreateTaskPushNotificationConfig'], 'for its task', params);
  }
  if (capabilities?.streaming && waited.state !== 'failed')
    await call(['tasks/resubscribe', 'SubscribeToTask'], 'for its task', { id }, racing);
  if (!isRunning(waited.state)) await call(['tasks/cancel', 'CancelTask'], 'for its task', { id });
  return Boolean(push && waited.id && !racing);
}
