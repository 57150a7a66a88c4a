import type { JsonRpcReply } from '../../kit/wire.js';
import { within } from '../../kit/within.js';
import type { Requester } from '../wire/session.js';
import type { Call } from './calls.js';
import { CALL_ID } from './notes.js';
import { isResponsive, PATIENCE_MS, type Pace, pacer } from './pace.js';

/** A call, and how it went the first time. */
export interface Step {
  readonly id: string;
  readonly call: Call;
  readonly pace: Pace;
}

/** One client's connection. */
export interface Line {
  request: Requester;
  /** Starts the program again and connects to it, if that can be done. */
  reopen(): Promise<Requester | undefined>;
}

/** A call that was made. A late one gets its reply afterwards, if at all. */
export interface Made extends Step {
  reply?: JsonRpcReply;
}

/** Each costs a wait, and the first have shown the fault. */
const MOST_MISSES = 3;

function send({ request }: Line, made: Omit<Made, 'pace'>, tag: string): Promise<JsonRpcReply | undefined> {
  const { method, params } = made.call;
  return request(method, { ...params, _meta: { [CALL_ID]: tag + made.id } }).then((reply) => {
    made.reply = reply;
    return reply;
  });
}

async function reopened(line: Line): Promise<boolean> {
  const request = await line.reopen();
  if (request) line.request = request;
  return request !== undefined;
}

/** Makes as many of the calls on the old code as there is time for. A subject that ends the program is not called again. */
export async function explore(line: Line, calls: readonly Call[], who: string, ms: number): Promise<Made[]> {
  const deadline = performance.now() + ms;
  const paceOf = pacer();
  const fatal = new Set<string>();
  const all: Made[] = [];
  for (const [index, call] of calls.entries()) {
    if (performance.now() > deadline) break;
    if (fatal.has(call.subject)) continue;
    const made = { id: `${index} ${who}`, call };
    const pace = await paceOf(call.subject, send(line, made, ''), line.request);
    all.push(Object.assign(made, { pace }));
    if (pace !== 'lost') continue;
    fatal.add(call.subject);
    if (!(await reopened(line))) return all;
  }
  await isResponsive(line.request);
  return all;
}

/** Makes the same calls at the same pace. `tag` keeps the notes of one client from another's. */
export async function replay(line: Line, steps: readonly Step[], tag: string): Promise<Made[]> {
  // Where the old code was brought down, perhaps by a call that had been left running, the next crash says nothing.
  const isFragile = steps.some(({ pace }) => pace === 'lost') && steps.some(({ pace }) => pace === 'late');
  const all: Made[] = [];
  let [misses, isOutOfStep] = [0, false];
  for (const { id, call, pace } of steps) {
    if (pace === 'lost') {
      if (!(await reopened(line))) return all;
      isOutOfStep = false;
      continue;
    }
    const made: Made = { id, call, pace: isOutOfStep ? 'late' : pace };
    const reply = send(line, made, tag);
    const answered = pace === 'answered' && (await within(PATIENCE_MS, reply)) !== undefined;
    const isUp = answered || (await isResponsive(line.request));
    if (isUp) {
      all.push(made);
      if (!answered && pace === 'answered' && ++misses === MOST_MISSES) return all;
    } else if (isFragile) {
      // The state that the calls had built is gone, so only inputs can be compared from here on.
      all.push({ id, call, pace: 'lost' });
      isOutOfStep = true;
      if (!(await reopened(line))) return all;
    } else return [...all, { id, call, pace: 'answered' }];
  }
  await isResponsive(line.request);
  return all;
}
