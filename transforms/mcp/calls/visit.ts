import type { Exchange, JsonRpcReply, WatchedProgram } from '../../kit/wire.js';
import { within } from '../../kit/within.js';
import { fields, type Json } from '../wire/json.js';
import { type Listed, listAll } from '../wire/listing.js';
import type { Requester } from '../wire/session.js';
import { aspectsOf } from './aspects.js';
import type { Call } from './calls.js';
import { viewer } from './client-view.js';
import { inTurn } from './inputs.js';
import { NO_CALL, type Note } from './notes.js';
import { PATIENCE_MS } from './pace.js';
import { explore, type Line, type Made, replay, type Step } from './run.js';

/** What is asked of a server. The first visit, which is to the old code, fills in how each part went. */
export interface Course {
  readonly listed: Listed;
  readonly bySubject: readonly (readonly Call[])[];
  /** By who calls. */
  readonly steps: Map<string, readonly Step[]>;
  /** By occasion. */
  readonly served: Map<string, boolean>;
}

export interface Visitor {
  readonly program: WatchedProgram;
  readonly side: 'before' | 'after';
  /** Absent for the usual client. */
  readonly client?: string;
  connect(): Promise<Requester | undefined>;
}

export const FIRST_CLIENT = 'from a first client';
const SECOND_CLIENT = 'from a second client';
const MOST_CALLS = 2500;
const FIRST_CLIENT_MS = 25_000;
const SECOND_CLIENT_MS = 5000;
/** Just over the limits that v2 sets. */
const LARGE_MIB = { stdio: 10.5, http: 4.5 };

/** Calls all that a server listed, then each once more as a second client, and last sends a large request, which may end it. */
export async function visit(course: Course, visitor: Visitor): Promise<Exchange[] | undefined> {
  const { listed, bySubject, steps } = course;
  const { program, connect, client = '' } = visitor;
  const request = await connect();
  if (!request) return undefined;
  const hasOutputs = listed.tool.some(({ outputSchema }) => outputSchema);
  const tools = hasOutputs ? (await listAll(request, 'tools/list', 'tools')).entries : [];
  const exchanges: Exchange[] = [];

  /** Whether all the calls could be made. */
  const callAs = async (line: Line, who: string, calls: readonly Call[], ms: number): Promise<boolean> => {
    const known = steps.get(who);
    const made = known ? await replay(line, known, client) : await explore(line, calls, who, ms);
    if (!known) steps.set(who, made);
    exchanges.push(...exchangesOf(made, visitor, tools, who === FIRST_CLIENT ? undefined : who));
    return !known || made.length >= known.filter(({ pace }) => pace !== 'lost').length;
  };
  /** `task` gives what went wrong. Only what the old code could do is asked again. */
  const attempt = async (method: string, occasion: string, task: () => Promise<string>): Promise<boolean> => {
    if (course.served.get(occasion) === false) return false;
    const fault = (await within(PATIENCE_MS, task())) ?? 'no answer';
    if (!course.served.has(occasion)) course.served.set(occasion, !fault);
    const aspects = [{ name: 'whether it is served', value: !fault, shown: fault || 'served' }];
    if (course.served.get(occasion))
      exchanges.push({ id: occasion, subject: `method ${method}`, input: '', occasion, client, aspects });
    return !fault;
  };

  const first: Line = { request, reopen: () => program.restart().then(connect) };
  if (!(await callAs(first, FIRST_CLIENT, inTurn(bySubject).slice(0, MOST_CALLS), FIRST_CLIENT_MS))) return exchanges;

  const kind = ['tools', 'prompts', 'resources'].find((each) => each in listed.capabilities);
  const list = kind ? `${kind}/list` : 'server/discover';
  const last = { ...first };
  const join = async (): Promise<string> => {
    const second = await connect();
    last.request = second ?? last.request;
    return second ? '' : 'no connection';
  };
  if (listed.path !== undefined && (await attempt('initialize', SECOND_CLIENT, join))) {
    const valid = bySubject.flatMap((calls) => calls.slice(0, 1));
    if (!(await callAs(last, SECOND_CLIENT, valid, SECOND_CLIENT_MS))) return exchanges;
    await attempt(list, 'from two clients at once', () => faultIn([first.request(list), last.request(list)]));
  }
  const size = LARGE_MIB[listed.path === undefined ? 'stdio' : 'http'];
  await attempt(list, `with ${size} MiB of data`, () =>
    faultIn([last.request(list, { _meta: { padding: 'a'.repeat(size * 2 ** 20) } })]),
  );
  return exchanges;
}

async function faultIn(pending: readonly Promise<JsonRpcReply | undefined>[]): Promise<string> {
  const replies = await Promise.all(pending);
  const error = replies.find((reply) => reply?.error)?.error;
  if (error) return `error ${error.code}: ${error.message}`;
  return replies.includes(undefined) ? 'no answer' : '';
}

function exchangesOf(
  all: readonly Made[],
  { program, side, client = '' }: Visitor,
  tools: readonly Json[],
  occasion?: string,
): Exchange[] {
  const notes = new Map<unknown, Note>();
  for (const { call, ...note } of program.notes().map(fields)) notes.set(call, { ...note, ...notes.get(call) });
  const view = viewer(tools);
  return all.map(({ id, call, pace, reply }) => {
    const ending = {
      ...notes.get(NO_CALL),
      ...notes.get(client + id),
      view: reply && view(call, reply),
      late: pace === 'late',
    };
    return {
      id,
      subject: call.subject,
      input: call.input,
      occasion,
      client,
      aspects: pace === 'lost' ? [] : aspectsOf(ending, side),
    };
  });
}
