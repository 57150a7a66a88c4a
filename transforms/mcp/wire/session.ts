import type { JsonRpcReply, RunningProgram } from '../../kit/wire.js';
import { fields, type Json } from './json.js';

export type Requester = (method: string, params?: object) => Promise<JsonRpcReply | undefined>;

/** A client of the 2025 protocol that has shaken hands with a server. */
export interface Session {
  /** The endpoint over HTTP; absent over stdio. */
  readonly path?: string;
  /** The result of `initialize`. */
  readonly greeting: Json;
  readonly request: Requester;
}

const HTTP_PATHS: readonly string[] = ['/mcp', '/', '/api/mcp'];
const SSE_PATH = '/sse';
const INITIALIZED = 'notifications/initialized';
export const CLIENT_INFO = { name: 'sdkshift', version: '1.0.0' };
const HELLO = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: CLIENT_INFO };
const POST_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

/** Over whichever of stdio and HTTP answers first. */
export function openSession(program: RunningProgram): Promise<Session | undefined> {
  const attempts = [stdioSession(program), httpSession(program)];
  return Promise.any(attempts.map(async (attempt) => (await attempt) ?? Promise.reject())).catch(() => undefined);
}

export async function stdioSession(program: RunningProgram): Promise<Session | undefined> {
  const greeting = fields((await program.request('initialize', HELLO))?.result);
  if (!greeting.protocolVersion) return undefined;
  program.notify(INITIALIZED);
  return { greeting, request: (method, params) => program.request(method, params) };
}

export async function httpSession(program: RunningProgram, paths = HTTP_PATHS): Promise<Session | undefined> {
  for (const path of paths) {
    const headers: Record<string, string> = { ...POST_HEADERS };
    const post = posterTo(program, path, headers);
    const response = await post({ id: 0, method: 'initialize', params: HELLO });
    if (!response) return undefined;
    const greeting = fields((await replyOf(response))?.result);
    if (!greeting.protocolVersion) continue;

    const sessionId = response.headers.get('mcp-session-id');
    if (sessionId) headers['mcp-session-id'] = sessionId;
    headers['mcp-protocol-version'] = String(greeting.protocolVersion);
    await post({ method: INITIALIZED });
    let id = 0;
    return { path, greeting, request: async (method, params) => replyOf(await post({ id: ++id, method, params })) };
  }
  return sseSession(program);
}

function posterTo(program: RunningProgram, path: string, headers: Record<string, string>) {
  return (message: object): Promise<Response | undefined> =>
    program.fetch(path, { method: 'POST', headers, body: JSON.stringify({ jsonrpc: '2.0', ...message }) });
}

/** The transport of 2024: requests are posted to an address that the stream names, and answered on the stream. */
async function sseSession(program: RunningProgram): Promise<Session | undefined> {
  const stream = await program.fetch(SSE_PATH, { headers: { accept: 'text/event-stream' } });
  if (!stream || !isEventStream(stream)) return undefined;
  const events = eventsOf(stream);
  const { value: endpoint } = await events.next();
  if (!endpoint) return undefined;
  const post = posterTo(program, endpoint, POST_HEADERS);
  let id = 0;
  const replyTo = repliesOn(events);
  const request: Requester = async (method, params) => {
    const reply = replyTo(++id);
    return (await post({ id, method, params }))?.ok ? reply : undefined;
  };
  const greeting = fields((await request('initialize', HELLO))?.result);
  if (!greeting.protocolVersion) return undefined;
  await post({ method: INITIALIZED });
  return { path: SSE_PATH, greeting, request };
}

/** Hands each reply on a stream to the request that waits for it. */
function repliesOn(events: AsyncGenerator<string, undefined>): (id: number) => Promise<JsonRpcReply | undefined> {
  const waiting = new Map<unknown, (reply: JsonRpcReply) => void>();
  const read = async (): Promise<undefined> => {
    for await (const event of events) {
      const reply = parseReply(event);
      if (reply) waiting.get(fields(JSON.parse(event)).id)?.(reply);
    }
  };
  const ended = read().catch(() => undefined);
  return (id) => Promise.race([ended, new Promise<JsonRpcReply>((resolve) => waiting.set(id, resolve))]);
}

/** The JSON-RPC reply in a response, be it JSON or an event stream. */
export async function replyOf(response: Response | undefined): Promise<JsonRpcReply | undefined> {
  if (!response) return undefined;
  return isEventStream(response) ? nextReply(eventsOf(response)) : parseReply(await response.text());
}

function isEventStream({ headers }: Response): boolean {
  return headers.get('content-type')?.includes('text/event-stream') ?? false;
}

async function nextReply(events: AsyncGenerator<string, undefined>): Promise<JsonRpcReply | undefined> {
  for (let event = await events.next(); !event.done; event = await events.next()) {
    const reply = parseReply(event.value);
    if (reply) return reply;
  }
  return undefined;
}

async function* eventsOf({ body }: Response): AsyncGenerator<string, undefined> {
  let pending = '';
  for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const lines = (pending + chunk).split('\n');
    pending = lines.pop() ?? '';
    yield* lines.filter((line) => line.startsWith('data:')).map((line) => line.slice('data:'.length).trim());
  }
}

function parseReply(text: string): JsonRpcReply | undefined {
  try {
    const { result, error } = fields(JSON.parse(text));
    const { code, message, data } = fields(error);
    if (error) return { error: { code: Number(code), message: String(message), data } };
    return result === undefined ? undefined : { result };
  } catch {
    return undefined;
  }
}
