import type { JsonRpcReply, RunningProgram } from '../../kit/wire.js';
import type { Requester } from '../../mcp/wire/session.js';
import { replyOf } from '../../mcp/wire/session.js';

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
    'io.modelcontextprotocol/protocolVersion': version,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  return withoutMeta ? { ...params } : { ...params, _meta };
}

export function overStdio(program: RunningProgram): Ask {
  return async (method, variation = {}) => ({ reply: await program.request(method, paramsOf(variation)) });
}

export function overHttp(program: RunningProgram, path: string): Ask {
  let lastId = 0;
  return async (method, variation = {}) => {
    const { verb, notification, version = REVISION } = variation;
    const wanted = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': version,
      'mcp-method': method,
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
