import { fields, items } from '../../mcp/wire/json.js';
import { type Answer, type Ask, inBase64, REVISION, type Variation } from './requests.js';

/** One thing that a server of the 2026 protocol does. No probe calls a tool. */
export interface Probe {
  readonly id: string;
  readonly title: string;
  readonly httpOnly?: boolean;
  /** It is about code beside the SDK's entry, which the migration leaves as it is. */
  readonly routing?: boolean;
  /** What was wrong; undefined when it holds. */
  run(ask: Ask): Promise<string | undefined>;
}

const HEADER_MISMATCH = -32020;
/** The name header is checked before anything is looked up, so a prompt that cannot exist will do. */
const NO_PROMPT = { name: 'sdkshift probe: no such prompt, ünicode' };

export function describe({ status, reply }: Answer): string {
  const outcome = reply && (reply.error ? `error ${reply.error.code} (${reply.error.message})` : 'a result');
  const parts = [status && `HTTP ${status}`, outcome].filter(Boolean);
  return parts.length > 0 ? `got ${parts.join(' with ')}` : 'got no answer';
}

const unless = (holds: boolean, answer: Answer): string | undefined => (holds ? undefined : describe(answer));

/** On stdio there is no status to compare. */
const isError = (answer: Answer, status: number, code: number): boolean =>
  (answer.status ?? status) === status && answer.reply?.error?.code === code;

function refuses(method: string, variation: Variation, status: number, code: number): Probe['run'] {
  return async (ask) => {
    const answer = await ask(method, variation);
    return unless(isError(answer, status, code), answer);
  };
}

function declines(verb: string): Probe['run'] {
  return async (ask) => {
    const answer = await ask('server/discover', { verb });
    // 405 is the SDK's answer. A route that is kept for 2025 sessions says 400 or 404.
    return unless([400, 404, 405].includes(answer.status ?? 0), answer);
  };
}

export const offersRevision = ({ reply }: Answer): boolean =>
  items(fields(reply?.result).supportedVersions).includes(REVISION);

export const PROBES: readonly Probe[] = [
  {
    id: 'discover',
    title: `server/discover offers ${REVISION}`,
    async run(ask) {
      const answer = await ask('server/discover');
      return unless(offersRevision(answer), answer);
    },
  },
  {
    id: 'list',
    title: 'A list is served with no handshake',
    async run(ask) {
      const offered = fields(fields((await ask('server/discover')).reply?.result).capabilities);
      const list = ['tools', 'prompts', 'resources'].find((kind) => kind in offered);
      const answer = await ask(list ? `${list}/list` : 'server/discover');
      return unless(fields(answer.reply?.result).resultType === 'complete', answer);
    },
  },
  {
    id: 'no-session',
    title: 'No session id is asked for or given',
    httpOnly: true,
    async run(ask) {
      const answer = await ask('server/discover');
      return answer.headers?.has('mcp-session-id')
        ? 'got an Mcp-Session-Id header'
        : unless(answer.status === 200, answer);
    },
  },
  {
    id: 'method-mismatch',
    title: 'Mcp-Method unlike the body: 400, -32020',
    httpOnly: true,
    run: refuses('tools/list', { headers: { 'mcp-method': 'prompts/list' } }, 400, HEADER_MISMATCH),
  },
  {
    id: 'method-missing',
    title: 'Mcp-Method missing: 400, -32020',
    httpOnly: true,
    run: refuses('tools/list', { headers: { 'mcp-method': null } }, 400, HEADER_MISMATCH),
  },
  {
    id: 'version-mismatch',
    title: 'MCP-Protocol-Version unlike the body: 400, -32020',
    httpOnly: true,
    run: refuses('tools/list', { headers: { 'mcp-protocol-version': '2025-11-25' } }, 400, HEADER_MISMATCH),
  },
  {
    id: 'name-mismatch',
    title: 'Mcp-Name unlike the body: 400, -32020',
    httpOnly: true,
    run: refuses(
      'prompts/get',
      { params: NO_PROMPT, headers: { 'mcp-name': inBase64('another') } },
      400,
      HEADER_MISMATCH,
    ),
  },
  {
    id: 'base64',
    title: 'A Base64 Mcp-Name is decoded',
    httpOnly: true,
    async run(ask) {
      const answer = await ask('prompts/get', { params: NO_PROMPT, headers: { 'mcp-name': inBase64(NO_PROMPT.name) } });
      return unless(answer.reply !== undefined && answer.status !== 400, answer);
    },
  },
  {
    id: 'unknown-version',
    title: 'An unknown version: 400, -32022',
    httpOnly: true,
    run: refuses('server/discover', { version: '2099-01-01' }, 400, -32022),
  },
  {
    id: 'missing-meta',
    title: 'A request without _meta: 400, -32602',
    httpOnly: true,
    run: refuses('tools/list', { withoutMeta: true }, 400, -32602),
  },
  {
    id: 'unknown-method',
    title: 'An unknown method: 404, -32601',
    run: refuses('sdkshift/no-such-method', {}, 404, -32601),
  },
  { id: 'ping', title: 'ping is gone: 404, -32601', run: refuses('ping', {}, 404, -32601) },
  {
    id: 'notification',
    title: 'A notification: 202',
    httpOnly: true,
    async run(ask) {
      const answer = await ask('notifications/cancelled', {
        params: { requestId: 'sdkshift-probe' },
        notification: true,
      });
      return unless(answer.status === 202, answer);
    },
  },
  { id: 'get', title: 'GET opens no stream', httpOnly: true, routing: true, run: declines('GET') },
  { id: 'delete', title: 'DELETE is declined', httpOnly: true, routing: true, run: declines('DELETE') },
];

/** The title without the HTTP status, which stdio does not have. */
export const titleOf = ({ title }: Probe, http: boolean): string => (http ? title : title.replace(/: \d{3}, /, ': '));
