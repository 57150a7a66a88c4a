// The part that `compat-client.ts` and `compat-server.ts` share. It is printed into both.

import {
  deserializeMessage,
  type JSONRPCMessage,
  ProtocolError,
  SdkError,
  SdkErrorCode,
} from '@modelcontextprotocol/server';

export const NOT_FOUND = -32002;
/** The SDK turns -32002 into -32602, so it passes through under this code. */
export const NOT_FOUND_IN_TRANSIT = -1032002;

/** An error with the name and the message that SDK v1 gave it. */
export class PrefixedError extends ProtocolError {
  constructor(code: number, message: string, data?: unknown) {
    super(code, `MCP error ${code}: ${message}`, data);
    this.name = 'McpError';
  }
}

function asV1Error(error: unknown): unknown {
  if (error instanceof ProtocolError) {
    const code = error.code === NOT_FOUND_IN_TRANSIT ? NOT_FOUND : error.code;
    const { name, message } = new PrefixedError(code, error.message);
    return Object.assign(error, { name, code, message });
  }
  if (!(error instanceof SdkError)) return error;
  if (error.code === SdkErrorCode.RequestTimeout) {
    return new PrefixedError(-32001, error.message, error.data);
  }
  if (error.code === SdkErrorCode.ConnectionClosed) {
    return new PrefixedError(-32000, error.message, error.data);
  }
  return error;
}

export function throwIfAborted(args: { signal?: AbortSignal }[]): void {
  const signal = args[args.length - 1]?.signal;
  if (signal?.aborted) throw signal.reason;
}

export function withV1Errors<Send extends CallableFunction>(send: Send): Send {
  // A test double may lack the method.
  if (!send) return send;
  return new Proxy(send, {
    async apply(target, self, args) {
      throwIfAborted(args);
      try {
        return await Reflect.apply(target, self, args);
      } catch (error) {
        throw asV1Error(error);
      }
    },
  });
}

/** The name that SDK v1 had for each error code. */
export const ERROR_NAMES: Record<number, string> = {
  [-32000]: 'ConnectionClosed',
  [-32001]: 'RequestTimeout',
  [-32042]: 'UrlElicitationRequired',
  [-32600]: 'InvalidRequest',
  [-32601]: 'MethodNotFound',
  [-32602]: 'InvalidParams',
  [-32603]: 'InternalError',
  [-32700]: 'ParseError',
};

/** A `ReadBuffer` that throws for a line that is not JSON. The SDK's skips it. */
export class StrictReadBuffer {
  private pending: Buffer = Buffer.alloc(0);
  private limit: number;

  constructor(options?: { maxBufferSize?: number }) {
    this.limit = options?.maxBufferSize ?? 10 * 1024 * 1024;
  }

  append(chunk: Buffer): void {
    this.pending = Buffer.concat([this.pending, chunk]);
    if (this.pending.length <= this.limit) return;
    this.clear();
    throw new Error(`ReadBuffer exceeded maximum size of ${this.limit} bytes`);
  }

  readMessage(): JSONRPCMessage | null {
    const end = this.pending.indexOf('\n');
    if (end < 0) return null;
    const line = this.pending.toString('utf8', 0, end);
    this.pending = this.pending.subarray(end + 1);
    return deserializeMessage(line);
  }

  clear(): void {
    this.pending = Buffer.alloc(0);
  }
}
