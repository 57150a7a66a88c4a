import type { RunningProgram } from '../../../transforms/kit/wire.js';
import type { Answer } from '../../../transforms/mcp-2026/wire/requests.js';
import { describe } from '../../../transforms/mcp-2026/wire/table.js';
import { printable, shortened } from '../../report/plain-text.js';
import { startOwnCommand } from '../../sandbox/own-command.js';
import { OUTPUT_LIMIT_BYTES } from '../../sandbox/run.js';
import { messageOf, UsageError, UserError } from '../../user-error.js';
import { replyIn } from '../../verify/wire/observe.js';
import type { ProbeFlags } from './command.js';

/** The server that the user named. */
export interface Target {
  /** Absent on stdio. */
  readonly url?: string;
  readonly program: RunningProgram;
  /** The error for a target that speaks neither protocol. */
  silence(answer: Answer): UserError;
  close(): Promise<void>;
}

export function openTarget([first = '', ...rest]: readonly string[], isCommand: boolean, flags: ProbeFlags): Target {
  const timeoutMs = Math.ceil(flags.timeout * 1000);
  if (/^https?:\/\//i.test(first) && URL.canParse(first) && rest.length === 0)
    return httpTarget(new URL(first), headersOf(flags.header ?? []), timeoutMs);
  if (!isCommand || first === '')
    throw new UsageError(
      'Give one URL that starts with http:// or https://, or -- and then the command that starts the server.',
    );
  if (flags.header) throw new UsageError('--header is for a URL. A command gets its settings from the environment.');
  return stdioTarget(first, rest, timeoutMs);
}

function headersOf(lines: readonly string[]): Headers {
  const headers = new Headers();
  for (const line of lines) {
    const [, name = '', value = ''] = /^([^:]*):(.*)$/s.exec(line) ?? [];
    try {
      headers.append(name, value);
    } catch {
      // The line may hold a secret, so it is not repeated.
      throw new UsageError('Write each --header as "Name: value".');
    }
  }
  return headers;
}

function httpTarget(url: URL, own: Headers, timeoutMs: number): Target {
  if (url.username || url.password)
    throw new UsageError('Take the credentials out of the URL, and give them with --header.');
  // A query may hold a key.
  const shown = url.origin + url.pathname;
  const sessions = new Set<string>();
  const closing = new AbortController();
  const send = (init: RequestInit): Promise<Response> =>
    fetch(url, {
      ...init,
      headers: [...new Headers(init.headers), ...own],
      redirect: 'manual',
      signal: AbortSignal.any([closing.signal, AbortSignal.timeout(timeoutMs)]),
    });
  let answered = false;

  const fetchNamed: RunningProgram['fetch'] = async (path, init = {}) => {
    if (path !== url.href) return undefined;
    const response = await send(init).catch((error: unknown) => {
      if (answered) return undefined;
      const reason = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      throw new UserError(
        `${shown} did not answer (${reason || 'no connection'}). Check the URL, and that the server is running.`,
      );
    });
    if (!response) return undefined;
    const { status, headers } = response;
    if (!answered && (status === 401 || status === 403))
      throw new UserError(
        `${shown} answered ${status}. Give credentials with --header, such as -H "Authorization: Bearer …".`,
      );
    if (!answered && status >= 300 && status < 400)
      throw new UserError(
        `${shown} redirects to ${printable(headers.get('location') ?? 'nowhere')}. Probe that URL instead.`,
      );
    answered = true;
    const session = headers.get('mcp-session-id');
    if (session) sessions.add(session);
    return new Response(response.body && ReadableStream.from(bounded(response.body)), { status, headers });
  };
  return {
    url: url.href,
    program: { fetch: fetchNamed, request: async () => undefined, notify() {}, async restart() {} },
    silence: (answer) =>
      new UserError(
        `${shown} is not an MCP endpoint: server/discover ${printable(shortened(describe(answer), 200))}, and initialize failed too. Check the path; it is often /mcp.`,
      ),
    async close() {
      await Promise.allSettled(
        [...sessions].map((id) => send({ method: 'DELETE', headers: { 'mcp-session-id': id } })),
      );
      closing.abort();
    },
  };
}

/** A body that breaks off, runs out of time or never ends reads as one that ended there. */
async function* bounded(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  try {
    for await (const chunk of body) {
      bytes += chunk.length;
      if (bytes > OUTPUT_LIMIT_BYTES) return;
      yield chunk;
    }
  } catch {
    return;
  }
}

function stdioTarget(file: string, args: readonly string[], timeoutMs: number): Target {
  let child = startOwnCommand([file, ...args]);
  let lastId = 0;
  const send = (message: object): void => child.write(JSON.stringify({ jsonrpc: '2.0', ...message }));
  return {
    program: {
      request(method, params) {
        const id = ++lastId;
        const reply = child.read((line) => replyIn(line, id), timeoutMs);
        send({ id, method, params });
        return reply;
      },
      notify: (method, params) => send({ method, params }),
      fetch: async () => undefined,
      async restart() {
        await child.stop();
        child = startOwnCommand([file, ...args]);
      },
    },
    silence() {
      const said = printable(child.errors().trim());
      const ending = child.ending() ?? `did not answer within ${timeoutMs / 1000} s`;
      return new UserError(
        `${file} ${ending}. Give the command that starts an MCP server on stdio.${said ? `\n${said}` : ''}`,
      );
    },
    close: () => child.stop(),
  };
}
