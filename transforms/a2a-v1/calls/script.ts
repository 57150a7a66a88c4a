import { endpointAmong, pacing, post } from '../../kit/http-calls.js';
import type { CallScript, Exchange, RunningProgram } from '../../kit/wire.js';
import { aspectsOf, isRunning, steady, taskIn } from './aspects.js';
import { type Call, type Card, makeCalls } from './calls.js';

/** Calls as a 0.3 client, and then afresh as a 1.x client, whose calls must end as the old code's did. */
export function scriptFor(
  cardOf: (program: RunningProgram, version?: string) => Promise<Card | undefined>,
): CallScript {
  const paced = pacing((answer) => !isRunning(taskIn(answer).state));
  let [card, path]: [Card?, string?] = [];
  return async (program, side) => {
    const [old, current] = [await cardOf(program), side === 'after' ? await cardOf(program, '1.0') : undefined];
    card ??= old;
    if (!(card && (old ?? current))) return undefined;
    // A card may give its public address, behind a proxy.
    const listed = [card, ...(card.additionalInterfaces ?? [])].map(({ url }) =>
      `${url}`.replace(/^\w+:\/\/[^/]*/, ''),
    );
    path ??= await endpointAmong(program, [...listed, '/', '/a2a', '/a2a/jsonrpc']);
    const endpoint = path;
    const exchanges: Exchange[] = [];
    if (endpoint === undefined) return { exchanges, gap: 'it has no JSON-RPC endpoint' };
    const caller =
      (client?: string): Call =>
      async ([name, newName], occasion, params, racing = false) => {
        const [id, method] = [`${name} ${occasion}`, client ? newName : name];
        const answer = await paced(
          id,
          post(program, endpoint, { method, params }, client ? { 'A2A-Version': '1.0' } : {}),
        );
        const aspects = answer === 'late' ? [] : aspectsOf(answer, racing, side).slice(0, client ? 1 : undefined);
        exchanges.push({ id, subject: method, input: '', occasion, client, aspects });
        return answer === 'late' ? undefined : answer;
      };
    // The wire check reports an agent that has dropped 0.3.
    if ((old?.url || !card.url) && (await makeCalls(caller(), card, false))) {
      const aspects = [{ name: 'what its webhook is sent last', value: steady(program.notes().at(-1) ?? 'nothing') }];
      exchanges.push({ id: 'webhook', subject: 'message/send', input: '', occasion: 'with a webhook', aspects });
    }
    if (current?.supportedInterfaces?.some((it) => it.protocolBinding === 'JSONRPC' && it.protocolVersion === '1.0')) {
      await program.restart();
      await cardOf(program);
      await makeCalls(caller('a 1.x client'), card, true);
    }
    return { exchanges };
  };
}
