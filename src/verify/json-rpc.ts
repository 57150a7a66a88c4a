import type { JsonRpcReply, RunningProgram } from '../../transforms/kit/wire.js';
import { isObject, parseLeniently } from '../packages/json.js';
import type { StdioProgram } from '../sandbox/program/program.js';

/** Starts a program and speaks JSON-RPC over its stdio. `current` is its process, which a restart replaces. */
export function jsonRpcProgram<Program extends StdioProgram>(
  start: () => Program,
): Omit<RunningProgram, 'fetch'> & { current(): Program } {
  let program = start();
  let lastId = 0;
  const send = (message: object): void => program.write(JSON.stringify({ jsonrpc: '2.0', ...message }));
  return {
    current: () => program,
    request(method, params) {
      const id = ++lastId;
      const reply = program.read((line) => replyIn(line, id));
      send({ id, method, params });
      return reply;
    },
    notify: (method, params) => send({ method, params }),
    async restart() {
      await program.stop();
      program = start();
    },
  };
}

function replyIn(line: string, id: number): JsonRpcReply | undefined {
  const message = parseLeniently(line);
  if (message.id !== id || !('result' in message || 'error' in message)) return undefined;
  const { result, error } = message;
  return isObject(error) ? { error: { code: Number(error.code), message: String(error.message) } } : { result };
}
