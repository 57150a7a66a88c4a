import { type Call, keyOf } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { entryOf } from '../model/schema.js';
import { exportNameOf } from '../model/shapes.js';

export interface Replacement {
  /** A class of `/errors`, or the JSON-RPC code of an error that has none. */
  readonly with: string | number;
  /** What 0.3 wrote before the argument, or instead of one. */
  readonly text?: string;
}

const FACTORIES: Readonly<Record<string, Replacement>> = {
  taskNotFound: { with: 'TaskNotFoundError', text: 'Task not found: ' },
  taskNotCancelable: { with: 'TaskNotCancelableError', text: 'Task not cancelable: ' },
  unsupportedOperation: { with: 'UnsupportedOperationError', text: 'Unsupported operation: ' },
  invalidParams: { with: 'RequestMalformedError' },
  internalError: { with: 'A2AError' },
  pushNotificationNotSupported: {
    with: 'PushNotificationNotSupportedError',
    text: 'Push Notification is not supported',
  },
  authenticatedExtendedCardNotConfigured: {
    with: 'ExtendedAgentCardNotConfiguredError',
    text: 'Extended card not configured.',
  },
  parseError: { with: -32700 },
  invalidRequest: { with: -32600 },
  methodNotFound: { with: -32601, text: 'Method not found: ' },
};

/** The calls of `A2AError`'s static factories, with what takes the place of each. */
export function errorFactoryCallsIn(file: SourceFile): { call: Call; name: string; replacement: Replacement }[] {
  return file.find('CallExpression').flatMap((call) => {
    const name = keyOf(call.callee) ?? '';
    const replacement = entryOf(FACTORIES, name);
    return replacement && exportNameOf(call.callee) === `A2AError.${name}` ? { call, name, replacement } : [];
  });
}
