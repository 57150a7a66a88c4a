import type { JsonRpcReply, RunningProgram } from './wire.js';
import { within } from './within.js';

export interface Answer {
  readonly status: number;
  /** One for a plain body, and one for each event of a stream. */
  readonly replies: readonly JsonRpcReply[];
}

/** Posts a JSON-RPC request and reads the response to its end. */
export async function post(
  program: RunningProgram,
  path: string,
  request: { readonly method: string; readonly params: object },
  headers: Readonly<Record<string, string>> = {},
): Promise<Answer | undefined> {
  const response = await program.fetch(path, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...request }),
  });
  if (!response) return undefined;
  const text = await response.text();
  const isStream = response.headers.get('content-type')?.includes('text/event-stream');
  const bodies = isStream ? [...text.matchAll(/^data:(.*)/gm)].map(([, data = '']) => data) : [text];
  return { status: response.status, replies: bodies.flatMap(replyIn) };
}

function replyIn(body: string): JsonRpcReply[] {
  try {
    const { result, error } = JSON.parse(body);
    return result === undefined && error === undefined ? [] : [{ result, error }];
  } catch {
    return [];
  }
}

/** The first of the paths at which something takes a JSON-RPC request, even if only to refuse it. */
export async function endpointAmong(program: RunningProgram, paths: readonly string[]): Promise<string | undefined> {
  for (const path of new Set(paths)) {
    const answer = await post(program, path, { method: 'sdkshift/unknown', params: {} });
    if (answer && (answer.replies[0]?.error?.code || ![404, 405].includes(answer.status))) return path;
  }
  return undefined;
}

/** `late` is a call that proves nothing, as it waits for a network that is not there. */
export type Paced = (id: string, answer: Promise<Answer | undefined>) => Promise<Answer | 'late' | undefined>;

/** The sandbox cuts off a call after 4 idle seconds, so one that took about that long may go either way. */
const NEAR_CUT_OFF_MS = 3500;
const FIRST_WAIT_MS = 8000;
const FIRST_WAITS_IN_ALL_MS = 15_000;
const SHORT_WAIT_MS = 500;
const PATIENCE_MS = 20_000;

/**
 * Learns from the first run of each call whether it ends, and waits in later runs only for those that did.
 * `isWhole` tells a stream that ran to its end from one that was cut off.
 */
export function pacing(isWhole: (answer: Answer) => boolean): Paced {
  const took = new Map<string, number | 'late'>();
  let waited = 0;
  return async (id, pending) => {
    const known = took.get(id);
    const firstWait = waited < FIRST_WAITS_IN_ALL_MS ? FIRST_WAIT_MS : SHORT_WAIT_MS;
    const laterWait = known === 'late' ? SHORT_WAIT_MS : PATIENCE_MS;
    const start = performance.now();
    const answer = await within(known === undefined ? firstWait : laterWait, pending);
    const ms = performance.now() - start;
    const ended = answer !== undefined && (ms < NEAR_CUT_OFF_MS || isWhole(answer));
    if (known === undefined) {
      took.set(id, ended ? ms : 'late');
      waited += ms;
      return ended ? answer : 'late';
    }
    return known === 'late' || (!ended && known >= NEAR_CUT_OFF_MS) ? 'late' : answer;
  };
}
