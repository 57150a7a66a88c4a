import type { JsonRpcReply, RunningProgram } from '../../kit/wire.js';
import { fields, type Json } from '../../mcp/wire/json.js';
import { CLIENT_INFO, type Requester, replyOf } from '../../mcp/wire/session.js';

export const REVISION = '2026-07-28';

export interface Answer {
  /** Absent on stdio, and when no response came. */
  readonly status?: number;
  readonly headers?: Headers;
  readonly reply?: JsonRpcReply;
}

/** What makes a request differ from a sound one. */
export interface Variation {
  readonly params?: object;
  /** Over the sound ones; null leaves a header out. */
  readonly headers?: Readonly<Record<string, string | null>>;
  readonly version?: string;
  readonly withoutMeta?: boolean;
  readonly notification?: boolean;
  /** Another HTTP method, sent with no body. */
  readonly verb?: string;
}

/** Sends one 2026 request. */
export type Ask = (method: string, variation?: Variation) => Promise<Answer>;

function paramsOf({ params, version = REVISION, withoutMeta }: Variation): object {
  const _meta = {
    ...fields(fields(params)._meta),
    'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
    'io.modelcontextprotocol/protocolVersion': version,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  return withoutMeta ? { ...params } : { ...params, _meta };
}

export function overStdio(program: RunningProgram): Ask {
  return async (method, variation = {}) => ({ reply: await program.request(method, paramsOf(variation)) });
}

export const inBase64 = (text: string): string => `=?base64?${Buffer.from(text).toString('base64')}?=`;

/** The parts of a request that are repeated in its headers: its name, and the arguments that a tool's schema marks. */
function mirrored(params: Json, tools: readonly Json[]): Record<string, string> {
  const marked = (schema: unknown, value: unknown): [string, unknown][] => {
    const { properties, 'x-mcp-header': name } = fields(schema);
    if (typeof name === 'string') return /^[\w-]+$/.test(name) ? [[`mcp-param-${name}`, value]] : [];
    return Object.entries(fields(properties)).flatMap(([key, inner]) => marked(inner, fields(value)[key]));
  };
  const { inputSchema } = tools.find(({ name }) => name === params.name) ?? {};
  const values = [['mcp-name', params.name ?? params.uri], ...marked(inputSchema, params.arguments)];
  const encoded = (text: string): string => (/^[!-~]+$/.test(text) ? text : inBase64(text));
  return Object.fromEntries(
    values.flatMap(([name, value]) => (value === undefined || value === null ? [] : [[name, encoded(String(value))]])),
  );
}

export function overHttp(program: RunningProgram, path: string, tools: readonly Json[] = []): Ask {
  let lastId = 0;
  return async (method, variation = {}) => {
    const { verb, notification, version = REVISION } = variation;
    const wanted = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': version,
      'mcp-method': method,
      ...mirrored(fields(variation.params), tools),
      ...variation.headers,
    };
    const headers = Object.entries(wanted).filter((header): header is [string, string] => header[1] !== null);
    const message = { jsonrpc: '2.0', id: notification ? undefined : ++lastId, method, params: paramsOf(variation) };
    const response = await program.fetch(path, {
      method: verb ?? 'POST',
      headers,
      body: verb ? undefined : JSON.stringify(message),
    });
    // The answer to a GET may be a stream that never ends.
    if (verb) await response?.body?.cancel();
    return { status: response?.status, headers: response?.headers, reply: verb ? undefined : await replyOf(response) };
  };
}

export const requesterOf =
  (ask: Ask): Requester =>
  async (method, params) =>
    (await ask(method, { params })).reply;
