import type { ProbeSuite, RunningProgram } from '../../../transforms/kit/wire.js';
import { printable, shortened } from '../../report/plain-text.js';
import { type Command, OUTPUT_LIMIT_BYTES } from '../../sandbox/run.js';
import { startUserCommand } from '../../sandbox/user-command.js';
import { messageOf, UsageError, UserError } from '../../user-error.js';
import { jsonRpcProgram } from '../../verify/json-rpc.js';
import type { ProbeFlags } from './command.js';

/** The server that the user named. */
export interface Target {
  /** Absent on stdio. */
  readonly url?: string;
  readonly program: RunningProgram;
  /** The error for a target that does not speak the protocol at all. */
  notAServer(answer: string): UserError;
  close(): Promise<void>;
}

export function openTarget(
  [first = '', ...rest]: readonly string[],
  isCommand: boolean,
  flags: ProbeFlags,
  suite: ProbeSuite,
): Target {
  const timeoutMs = Math.ceil(flags.timeout * 1000);
  if (/^https?:\/\//i.test(first) && URL.canParse(first) && rest.length === 0)
    return httpTarget(new URL(first), headersOf(flags.header ?? []), timeoutMs, suite);
  if (!isCommand || first === '')
    throw new UsageError(
      'Give one URL that starts with http:// or https://, or -- and then the command that starts the server.',
    );
  if (flags.header) throw new UsageError('--header is for a URL. A command gets its settings from the environment.');
  return stdioTarget([first, ...rest], timeoutMs, suite);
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

function httpTarget(url: URL, own: Headers, timeoutMs: number, suite: ProbeSuite): Target {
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
    const session = headers.get(suite.sessionHeader);
    if (session) sessions.add(session);
    return new Response(response.body && ReadableStream.from(bounded(response.body)), { status, headers });
  };
  return {
    url: url.href,
    program: { fetch: fetchNamed, request: async () => undefined, notify() {}, async restart() {} },
    notAServer: (answer) => new UserError(`${shown} ${suite.notAnEndpoint(printable(shortened(answer, 200)))}`),
    async close() {
      await Promise.allSettled(
        [...sessions].map((id) => send({ method: 'DELETE', headers: { [suite.sessionHeader]: id } })),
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

function stdioTarget(command: Command, timeoutMs: number, suite: ProbeSuite): Target {
  const { current, ...stdio } = jsonRpcProgram(() => startUserCommand(command, timeoutMs));
  return {
    program: { ...stdio, fetch: async () => undefined },
    notAServer() {
      const said = printable(current().errors().trim());
      const ending = current().ending() ?? `did not answer within ${timeoutMs / 1000} s`;
      return new UserError(
        `${command[0]} ${ending}. Give the command that starts ${suite.server} on stdio.${said ? `\n${said}` : ''}`,
      );
    },
    close: () => current().stop(),
  };
}
