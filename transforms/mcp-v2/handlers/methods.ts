import { makerOf, stringHeldBy } from '../../kit/js/analysis/origins.js';
import { type Call, calleeName, hasSpread, is, isCall, type Node, valueAt } from '../../kit/js/syntax/nodes.js';
import type { SdkQueries } from '../sdk.js';

export const SETTERS = ['setRequestHandler', 'setNotificationHandler'];

/** The method that a handler is registered for, by a v1 schema or by a v2 string. */
export function handledMethod(call: Call, sdk: SdkQueries): string | undefined {
  const [first] = call.arguments;
  return first && (sdk.methodOf(first) ?? ownSchemaOf(first)?.method ?? stringHeldBy(first));
}

export interface OwnSchema {
  readonly call: Call;
  readonly method?: string;
  /** The argument of `z.literal()`. */
  readonly literal: Node;
  readonly params?: Node;
}

/** `z.object({ method: z.literal(m), params })`, or the same shape given to `RequestSchema.extend()`. */
export function ownSchemaOf(node: Node): OwnSchema | undefined {
  const call = makerOf(node, /(object|(Request|Notification)Schema\.extend)\(\)$/i);
  const shape = call?.arguments[0];
  const method = valueAt(shape, 'method');
  const literal = isCall(method) && calleeName(method) === 'literal' ? method.arguments[0] : undefined;
  if (!call || !literal || !is(shape, 'ObjectExpression') || hasSpread(shape)) return undefined;
  return { call, literal, method: stringHeldBy(literal), params: valueAt(shape, 'params') };
}
