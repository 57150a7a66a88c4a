import { objectsOf } from '../../kit/js/analysis/origins.js';
import { isEquality } from '../../kit/js/syntax/expressions.js';
import {
  type Call,
  calleeName,
  type FunctionNode,
  is,
  isCall,
  keysOf,
  type Node,
  type NodeOf,
  returnsOf,
  unwrap,
  userOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { perFile } from '../../kit/js/syntax/source-file.js';
import { isZodAt } from './values.js';

const OLD_OPTIONS = /^(required_error|invalid_type_error|errorMap|description)$/;

const OLD_WORDING =
  /^invalid_(enum_value|string|literal|date|union_discriminator)$|^Required\b(?! \w)|^Required at |: Required\b|Expected \w+, received|^Expected (string|number|boolean|array|object|integer)$|Invalid enum value|must contain at (least|most)|Number must be (greater|less)/;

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

/** Where a file compares something with one of zod 3's default messages or issue codes. */
export const oldWordingIn = perFile((file): Node[] =>
  file
    .find('StringLiteral', 'RegExpLiteral')
    .filter((node) => OLD_WORDING.test(is(node, 'StringLiteral') ? node.value : node.pattern) && isCompared(node)),
);

function isCompared(literal: Node): boolean {
  const user = userOf(literal);
  if (isCall(user))
    return /^(includes|startsWith|match|(strictE|e)qual|to[A-Z]\w+|string(Containing|Matching))$/.test(
      calleeName(user) ?? '',
    );
  return is(user, 'SwitchCase') || isEquality(user);
}
