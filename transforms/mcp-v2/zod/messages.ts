import { objectsOf } from '../../kit/js/analysis/origins.js';
import {
  type Call,
  type FunctionNode,
  is,
  keysOf,
  type Node,
  type NodeOf,
  returnsOf,
  unwrap,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { isZodAt } from './values.js';

const OLD_OPTIONS = /^(required_error|invalid_type_error|errorMap|description)$/;

export interface MessageOptions {
  readonly object: NodeOf<'ObjectExpression'>;
  /** Whether it is written out in the call, so that nothing else reads it. */
  readonly inline: boolean;
  readonly errorMap?: Node;
}

/** The last argument of `z.string()` and its like, where it has options that zod 4 ignores. */
export function messageOptionsOf(call: Call): MessageOptions | undefined {
  const last = call.arguments.at(-1);
  if (!last || !isZodAt(call.callee, /^(coerce\.)?\w+$/)) return undefined;
  if (call.arguments.length === 1 && isZodAt(call.callee, /^((strictO|o)bject|nativeEnum)$/)) return undefined;
  const object = objectsOf(last).find((found) => keysOf(found).some((key) => OLD_OPTIONS.test(key)));
  if (!object) return undefined;
  const plain = object.properties.every((property) => is(property, 'ObjectProperty'));
  return { object, inline: plain && object === last, errorMap: valueAt(object, 'errorMap') };
}

/** `text` in `() => ({ message: text })`. */
export function plainMessageOf(errorMap: FunctionNode): Node | undefined {
  const [result, second] = returnsOf(errorMap).map(unwrap);
  const simple = errorMap.params.length === 0 && !is(errorMap.body, 'BlockStatement') && !second;
  return simple && is(result, 'ObjectExpression') && result.properties.length === 1
    ? valueAt(result, 'message')
    : undefined;
}
