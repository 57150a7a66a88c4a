import { isSameValue, resolved } from '../../kit/js/analysis/bindings.js';
import { usesOf } from '../../kit/js/analysis/forward-uses.js';
import { runnerPathOf } from '../../kit/js/analysis/test-runner.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { isEquality, lastMemberFrom } from '../../kit/js/syntax/expressions.js';
import {
  annotationOf,
  calleeName,
  callOf,
  is,
  isCall,
  isMember,
  isNamed,
  isRepeatable,
  keyOf,
  MEMBERS,
  memberOn,
  type Node,
  stringOf,
  unwrap,
  userOf,
  valueAt,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { declarationOf } from '../../kit/js/syntax/scope.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { METHOD_OF_SCHEMA } from '../tables/methods.js';
import { factoryOf, mocksIn } from './mocks.js';
import { matcherOn } from './spy-uses.js';

// The first argument of `setRequestHandler()` was a schema, or what a mock of `types.js` put in its place. It is now
// the method's name, so what a test took from it to tell handlers apart is the argument itself.

interface StandIn {
  readonly method: string;
  readonly value: Node;
}

/** The ways from a real schema to its method, in zod 3 and zod 4. */
const TO_METHOD = /^(\._?def|\._zod\.def)?\.shape(\(\))?\.method((\._?def|\._zod\.def)?\.(value|values\[0\]))$/;
/** What a real schema has and a string has not. Any other field was undefined, and still is. */
const OF_ZOD = /^(shape|_?def|_zod|(safeP|p)arse(Async)?|constructor)$/;

/** Rewrites the uses of that argument, and what they are compared with. Returns those that treat it as a schema otherwise. */
export function keyByMethod(context: RuleContext, file: SourceFile, keys: readonly Node[]): Node[] {
  const standIns = mocksIn(file)
    .flatMap(factoryOf)
    .flatMap(({ properties }) => properties)
    .flatMap((property): StandIn[] => {
      const method = METHOD_OF_SCHEMA.get(keyOf(property) ?? '');
      return method && is(property, 'ObjectProperty') ? [{ method, value: property.value }] : [];
    });
  replaceStandIns(context, file.find('StringLiteral', 'Identifier', ...MEMBERS).filter(isLookedFor), standIns);
  return keys.filter((key) => !rewriteKeyUse(context, key, standIns));
}

function replaceStandIns(context: RuleContext, nodes: readonly Node[], standIns: readonly StandIn[]): void {
  for (const { method, value } of standIns.filter((standIn) => stringOf(standIn.value) !== standIn.method)) {
    const isStandIn = (node: Node): boolean =>
      stringOf(value) ? stringOf(node) === stringOf(value) : isRepeatable(value) && isSameValue(node, value);
    for (const node of nodes.filter(isStandIn)) context.edit(node, fileOf(node).quote(method));
  }
}

function isLookedFor(node: Node): boolean {
  const user = userOf(node);
  if (isMember(user)) return user.computed && user.property === node;
  if (isCall(user)) return user.callee !== node && !/^(describe|it|test)\b/.test(runnerPathOf(user.callee));
  return is(user, 'BinaryExpression', 'SwitchCase', 'ArrayExpression');
}

function rewriteKeyUse(context: RuleContext, key: Node, standIns: readonly StandIn[]): boolean {
  const file = fileOf(key);
  const [first] = isCall(key) ? key.arguments : [];
  if (first && isCall(key) && calleeName(key) === 'any' && isNamed(first, 'Object')) {
    context.edit(first, 'String');
    return true;
  }
  const described = isCall(key) && calleeName(key) === 'objectContaining' ? first : key;
  if (is(described, 'ObjectExpression')) {
    const [only, other] = standIns.filter(({ value }) => describes(described, resolved(value)));
    if (only && !other) context.edit(key, file.quote(only.method));
    return only !== undefined && !other;
  }
  if (is(key, 'ObjectPattern')) return false;

  let fields = standIns;
  for (let link = memberOn(key); link; link = memberOn(callOf(link) ?? link)) {
    const name = keyOf(link) ?? '';
    fields = fields.flatMap(({ method, value }) => {
      const field = valueAt(resolved(value), name);
      return field ? [{ method, value: field }] : [];
    });
    const named = fields.length > 0 && fields.every(({ value }) => stringOf(value));
    if (named) replaceStandIns(context, comparedWith(link), fields);
    const tail = file.textOf({ start: wrapped(key).end, end: link.end }).replace(/\?\.(?=[[(])|[?!\s]/g, '');
    if (named || TO_METHOD.test(tail)) return useKeyItself(context, key, link);
  }
  return !OF_ZOD.test(keyOf(memberOn(key)) ?? '') || lastMemberFrom(key) === key;
}

/** Whether each field of an expected object is a string that a stand-in has too. */
const describes = (expected: Node, standIn: Node): boolean =>
  is(expected, 'ObjectExpression') &&
  expected.properties.every((property) => {
    const text = is(property, 'ObjectProperty') ? stringOf(property.value) : undefined;
    return text !== undefined && text === stringOf(valueAt(standIn, keyOf(property) ?? ''));
  });

/** The literals that a field is compared with. Once it is put away, those are all that the file looks things up by. */
function comparedWith(field: Node): Node[] {
  const others = usesOf(field).map((use) => {
    const user = userOf(use);
    return isEquality(user)
      ? [user.left, user.right].find((side) => stringOf(side))
      : matcherOn(use)?.call?.arguments.at(-1);
  });
  const direct = others.filter((other) => other !== undefined);
  return direct.length === others.length ? direct : fileOf(field).find('StringLiteral').filter(isLookedFor);
}

/** Puts the key in the place of a read from it. A type that said it was an object now says `string`. */
function useKeyItself(context: RuleContext, key: Node, read: Node): true {
  const file = fileOf(key);
  const isLoose = (type: Node): boolean => is(type, 'TSAnyKeyword', 'TSUnknownKeyword');
  const declaration = is(key, 'Identifier') ? declarationOf(key) : undefined;
  const declared = declaration && annotationOf(declaration);
  if (declared && !isLoose(declared)) context.edit(declared, 'string');

  const fallback = userOf(read);
  const isRepeated = is(fallback, 'LogicalExpression') && file.textOf(unwrap(fallback.right)) === file.textOf(key);
  const wasCast = /\bas\b/.test(file.textOf({ start: key.end, end: wrapped(key).end }));
  const needsCast = wasCast && !isEquality(fallback) && (!declared || is(declared, 'TSUnknownKeyword'));
  context.edit(isRepeated ? fallback : read, needsCast ? ['String(', key, ')'] : key);
  return true;
}
