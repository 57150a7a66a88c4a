import type { Answer } from '../../kit/http-calls.js';
import type { Aspect } from '../../kit/wire.js';

type Event = { id?: string; taskId?: string; status?: { state?: string; message?: { parts?: unknown } } };

/** The last event that has a status. 1.0 wraps some in the name of their kind, and spells states otherwise. */
export function taskIn(answer?: Answer): { id?: string; state?: string; says?: unknown } {
  const events = answer?.replies.flatMap(({ result }): Event[] => [Object(result), ...Object.values(Object(result))]);
  const { id, taskId, status } = events?.findLast((event) => event?.status?.state) ?? {};
  const state = status && `${status.state}`.toLowerCase().replace('task_state_', '').replace('_', '-');
  return { id: id ?? taskId, state, says: status?.message?.parts };
}

export const isRunning = (state?: string): boolean => state === 'submitted' || state === 'working';

/** Of an id or a time that the agent makes up, only its presence counts. Either SDK may leave out an empty field. */
export const steady = (sent: unknown): unknown =>
  JSON.parse(JSON.stringify(sent), (key, value) => {
    if (/^(id|\w+Id|timestamp)$/.test(key) && !String(value).startsWith('sdkshift')) return typeof value;
    const isEmpty = !value || (typeof value === 'object' && Object.keys(value).length === 0);
    return isEmpty && /^(history|artifacts|extensions|metadata|append|lastChunk)$/.test(key) ? undefined : value;
  });

/** The first is the same in both protocols. `racing` is for a task that may be at any stage. */
export function aspectsOf(answer: Answer | undefined, racing: boolean, side: 'before' | 'after'): Aspect[] {
  const ending = (value: string): Aspect => ({ name: 'how it ends', value });
  const last = answer?.replies.at(-1);
  if (!answer || !last) return [ending(answer ? `HTTP ${answer.status} with no reply` : 'no answer')];
  // The CommonJS build of 0.3 gave this code to every error of the request handler.
  if (last.error?.code === -32603 && side === 'before') return [ending('an error')];
  if (last.error) return [ending('an error'), { name: "its error's code", value: last.error.code ?? null }];
  const { state, says = [] } = taskIn(answer);
  if (racing) return [ending('a result')];
  // Without a network most agents fail, and each SDK wraps what was thrown in events of its own.
  if (state === 'failed') return [ending('a task that is failed'), { name: 'why it fails', value: steady(says) }];
  const value = steady(answer.replies.map(({ result }) => result));
  return [ending(state ? `a task that is ${state}` : 'a result'), { name: 'what it is sent', value }];
}
