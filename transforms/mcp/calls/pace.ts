import type { JsonRpcReply } from '../../kit/wire.js';
import { within } from '../../kit/within.js';
import type { Requester } from '../wire/session.js';

/** How a call went in the first run: `late` ones were not waited for, and after a `lost` one the program was gone or stuck. */
export type Pace = 'answered' | 'late' | 'lost';

/** Only a program that is stuck takes this long, even on a busy machine. */
export const PATIENCE_MS = 15_000;
const STUCK_MS = 5000;
const GRACE_MS = 300;
/** Shorter waits are the cost of any call, and not counted. */
const QUICK_MS = 25;
const GRACE_A_SUBJECT_MS = 600;
const GRACE_IN_ALL_MS = 6000;

/** Once a ping is back, the server has dealt with all that it could do at once, however busy the machine. */
export async function isResponsive(request: Requester, ms = PATIENCE_MS): Promise<boolean> {
  return (await within(ms, request('ping'))) !== undefined;
}

/**
 * Finds the pace of each call on the old code. Calls go one by one, so that state changes in the same order on both
 * sides, but a tool that hangs without its network is soon left to run beside the next.
 */
export function pacer(): (
  subject: string,
  reply: Promise<JsonRpcReply | undefined>,
  request: Requester,
) => Promise<Pace> {
  const waited = new Map<string, number>();
  let waitedInAll = 0;
  return async (subject, reply, request) => {
    const own = waited.get(subject) ?? 0;
    const start = performance.now();
    const early = await within(own < GRACE_A_SUBJECT_MS && waitedInAll < GRACE_IN_ALL_MS ? GRACE_MS : 0, reply);
    const ms = performance.now() - start;
    if (ms > QUICK_MS) {
      waited.set(subject, own + ms);
      waitedInAll += ms;
    }
    if (early) return 'answered';
    const responsive = await isResponsive(request, STUCK_MS);
    if (await within(0, reply)) return 'answered';
    return responsive ? 'late' : 'lost';
  };
}
