import type { Observation, RunningProgram, WireProbe } from '../../../../transforms/kit/wire.js';
import type { Sandbox } from '../../../sandbox/bubblewrap.js';
import { type Launch, startProgram } from '../../../sandbox/program/program.js';
import type { Side } from '../../check.js';
import { jsonRpcProgram } from '../../json-rpc.js';

/** `errors` is the program's stderr, and `ending` completes "it …". */
export type ProbeResult =
  { readonly observation: Observation; readonly errors: string } | { readonly ending: string; readonly errors: string };

/** Starts a program in the sandbox, lets the probe question it, and stops it. */
export async function observe(sandbox: Sandbox, launch: Launch, probe: WireProbe, side: Side): Promise<ProbeResult> {
  const { current, ...stdio } = jsonRpcProgram(() => startProgram(sandbox, launch));
  const fetch: RunningProgram['fetch'] = (path, init) => {
    const url = new URL(path, 'http://localhost');
    const request = new Request(`http://localhost${url.pathname}${url.search}`, init);
    return current().fetch(request, url.port ? Number(url.port) : undefined);
  };
  try {
    const observation = await probe.observe({ ...stdio, fetch }, side);
    const errors = current().errors();
    return observation ? { observation, errors } : { ending: current().ending() ?? 'did not answer', errors };
  } catch {
    // The probe reads what an untrusted program sends, and no reply may end the migration.
    return { ending: 'sent a reply that could not be read', errors: current().errors() };
  } finally {
    await current().stop();
  }
}
