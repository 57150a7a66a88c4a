import type { JsonRpcReply, Observation, RunningProgram, WireProbe } from '../../../transforms/kit/wire.js';
import { isObject, parseLeniently } from '../../packages/json.js';
import type { Sandbox } from '../../sandbox/bubblewrap.js';
import { type Launch, startProgram } from '../../sandbox/program/program.js';

export type Sighting =
  | { readonly observation: Observation }
  /** `ending` completes "it …"; `errors` is its stderr. */
  | { readonly ending: string; readonly errors: string };

/** Starts a program in the sandbox, lets the probe question it, and stops it. */
export async function observe(
  sandbox: Sandbox,
  launch: Launch,
  probe: WireProbe,
  side: 'before' | 'after',
): Promise<Sighting> {
  let program = startProgram(sandbox, launch);
  let lastId = 0;
  const running: RunningProgram = {
    request(method, params) {
      const id = ++lastId;
      const reply = program.read((line) => replyIn(line, id));
      program.write(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
      return reply;
    },
    notify: (method, params) => program.write(JSON.stringify({ jsonrpc: '2.0', method, params })),
    fetch(path, init) {
      const url = new URL(path, 'http://localhost');
      const request = new Request(`http://localhost${url.pathname}${url.search}`, init);
      return program.fetch(request, url.port ? Number(url.port) : undefined);
    },
    async restart() {
      await program.stop();
      program = startProgram(sandbox, launch);
    },
  };

  try {
    const observation = await probe.observe(running, side);
    return observation ? { observation } : { ending: program.ending() ?? 'did not answer', errors: program.errors() };
  } catch {
    // The probe reads what an untrusted program sends, and no reply may end the migration.
    return { ending: 'sent a reply that could not be read', errors: program.errors() };
  } finally {
    await program.stop();
  }
}

export function replyIn(line: string, id: number): JsonRpcReply | undefined {
  const message = parseLeniently(line);
  if (message.id !== id || !('result' in message || 'error' in message)) return undefined;
  const { result, error } = message;
  return isObject(error) ? { error: { code: Number(error.code), message: String(error.message) } } : { result };
}
