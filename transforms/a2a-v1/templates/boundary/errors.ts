import type { JSONRPCError } from './envelopes.js';
import type { Metadata } from './values.js';

/** An error that reaches the caller with its JSON-RPC code. */
export class A2AError extends Error {
  code: number;
  data?: Metadata | undefined;
  taskId?: string | undefined;

  constructor(code: number, message: string, data?: Metadata, taskId?: string) {
    super(message);
    this.name = 'A2AError';
    this.code = code;
    this.data = data;
    this.taskId = taskId;
  }

  toJSONRPCError(): JSONRPCError {
    const { code, message, data } = this;
    return data === undefined ? { code, message } : { code, message, data };
  }

  static parseError = (message: string, data?: Metadata): A2AError => new A2AError(-32700, message, data);
  static invalidRequest = (message: string, data?: Metadata): A2AError => new A2AError(-32600, message, data);
  static methodNotFound = (method: string): A2AError => new A2AError(-32601, `Method not found: ${method}`);
  static invalidParams = (message: string, data?: Metadata): A2AError => new A2AError(-32602, message, data);
  static internalError = (message: string, data?: Metadata): A2AError => new A2AError(-32603, message, data);
  static taskNotFound = (id: string): A2AError => new A2AError(-32001, `Task not found: ${id}`, undefined, id);
  static taskNotCancelable = (id: string): A2AError =>
    new A2AError(-32002, `Task not cancelable: ${id}`, undefined, id);
  static pushNotificationNotSupported = (): A2AError => new A2AError(-32003, 'Push Notification is not supported');
  static unsupportedOperation = (what: string): A2AError => new A2AError(-32004, `Unsupported operation: ${what}`);
  static authenticatedExtendedCardNotConfigured = (): A2AError => new A2AError(-32007, 'Extended card not configured.');
}

/** Goes by shape, as another package may have its own copy of the class. */
export const isA2AError = (error: unknown): error is A2AError => error instanceof Error && 'toJSONRPCError' in error;

export function toRpcError(error: unknown, fallback = 'An unexpected error occurred.'): JSONRPCError {
  if (isA2AError(error)) return error.toJSONRPCError();
  return { code: -32603, message: (error instanceof Error && error.message) || fallback };
}
