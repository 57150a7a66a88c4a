import type { JsonRpcReply, RunningProgram } from '../../transforms/kit/wire.js';
import { isObject, type JsonObject, parseLeniently } from '../packages/json.js';
import type { StdioProgram } from '../sandbox/program/program.js';

/** Starts a program and speaks JSON-RPC over its stdio. `current` is its process, which a restart replaces. */
export function jsonRpcProgram<Program extends StdioProgram>(
  start: () => Program,
): Omit<RunningProgram, 'fetch'> & { current(): Program } {
  let program = start();
  let lastId = 0;
  const send = (message: object): void => program.write(JSON.stringify({ jsonrpc: '2.0', ...message }));
  // Every open request is shown every line.
  let last = { line: '', message: {} };
  const messageIn = (line: string): JsonObject => {
    if (line !== last.line) last = { line, message: parseLeniently(line) };
    return last.message;
  };
  return {
    current: () => program,
    request(method, params) {
      const id = ++lastId;
      const reply = program.read((line) => replyIn(messageIn(line), id));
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

function replyIn(message: JsonObject, id: number): JsonRpcReply | undefined {
  if (message.id !== id || !('result' in message || 'error' in message)) return undefined;
  const { result, error } = message;
  if (!isObject(error)) return { result };
  return { error: { code: Number(error.code), message: String(error.message), data: error.data } };
}
