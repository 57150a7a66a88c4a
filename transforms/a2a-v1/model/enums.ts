import type * as t from '@babel/types';
import { callNamed, receiverIfCalled } from '../../kit/js/syntax/chains.js';
import { isEquality } from '../../kit/js/syntax/expressions.js';
import {
  annotationOf,
  type Call,
  callOf,
  is,
  isCall,
  isFunction,
  isMember,
  isNamed,
  isWritten,
  keyOf,
  memberOn,
  type Node,
  parametersOf,
  parentOf,
  stringOf,
  unwrap,
} from '../../kit/js/syntax/nodes.js';
import { isBindingName, referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { bindingOf, initialValueOf, isExported, valuesAssignedTo, variableOf } from '../../kit/js/syntax/variables.js';
import { argumentsPassedTo, callSitesOf } from './call-sites.js';
import { isCondition } from './conditions.js';
import { fieldOf, OTHER, type Shape } from './schema.js';
import { exportNameOf, fieldRead, sdkLiteralOf, shapesOfType } from './shapes.js';
import { isConstAssertion, isNothing, itemType, returnTypeOf } from './syntax.js';
import { calleesOf } from './types.js';

// States and roles were words and are numbers now. Each place holds one or the other: SDK fields hold numbers, and so
// do the variables and parameters whose every use is in sight. All else (properties, keys, logs, exported values) keeps
// the words. The rule converts wherever a value crosses from one to the other, so any such split is sound.

export type Enum = 'TaskState' | 'Role';

const ENUMS: readonly Enum[] = ['TaskState', 'Role'];

const WORDS: Readonly<Record<Enum, readonly string[]>> = {
  TaskState: [
    'submitted',
    'working',
    'input-required',
    'completed',
    'canceled',
    'failed',
    'rejected',
    'auth-required',
    'unknown',
  ],
  Role: ['user', 'agent'],
};

const enumIn = (shapes: readonly Shape[]): Enum | undefined =>
  shapes.find((shape) => shape === 'TaskState' || shape === 'Role');
export const isWord = (node: Node, kind: Enum): boolean => WORDS[kind].includes(stringOf(node) ?? '');

/** The enum that a type names: the SDK's `TaskState`, or `X['state']` and `X['role']` on one of its types. */
export function enumNamedBy(type: Node | undefined): Enum | undefined {
  if (is(type, 'TSTypeReference')) return exportNameOf(type.typeName) === 'TaskState' ? 'TaskState' : undefined;
  return is(type, 'TSIndexedAccessType') ? enumIn(shapesOfType(type)) : undefined;
}

/** The one type in an annotation, once `undefined` and `null` are set aside. */
function soleType(type: Node | undefined): Node | undefined {
  const members = is(type, 'TSUnionType')
    ? type.types.filter((member) => !is(member, 'TSUndefinedKeyword', 'TSNullKeyword'))
    : [type];
  return members.length === 1 ? members[0] : undefined;
}

/** The node around a value that changes nothing about it: parentheses, `await`, `!`, `as const` or a cast to its own type. */
export function insideWrapper(node: Node | undefined): Node | undefined {
  if (is(node, 'ParenthesizedExpression', 'TSNonNullExpression')) return node.expression;
  if (is(node, 'AwaitExpression')) return node.argument;
  if (!is(node, 'TSAsExpression', 'TSSatisfiesExpression')) return undefined;
  const isPlain = stringOf(node.expression) !== undefined || enumOf(node.expression) !== undefined;
  return isConstAssertion(node) || (enumNamedBy(soleType(node.typeAnnotation)) && isPlain)
    ? node.expression
    : undefined;
}

export function outermost(node: Node): Node {
  const parent = parentOf(node);
  return parent && insideWrapper(parent) === node ? outermost(parent) : node;
}

/** The enum whose number an expression gives after the migration, before any conversion. */
export function enumOf(node: Node): Enum | undefined {
  const inner = insideWrapper(node);
  if (inner) return enumOf(inner);
  if (is(node, 'ConditionalExpression')) return enumOf(node.consequent) ?? enumOf(node.alternate);
  if (is(node, 'LogicalExpression'))
    return (node.operator === '&&' ? undefined : enumOf(node.left)) ?? enumOf(node.right);
  if (isCall(node))
    return returnsEnums(fileOf(node).project) ? calleesOf(node.callee).map(returnedEnum).find(Boolean) : undefined;
  if (!isMember(node) && !(is(node, 'Identifier') && isBindingName(node))) return undefined;
  const field = fieldRead(node, /^(state|role)$/);
  if (field) return field.owners.includes(OTHER) ? undefined : enumIn(fieldOf(field.owners, field.key));
  const id = bindingOf(node);
  return id && slotEnum(id);
}

const returnsEnums = perProject((project) =>
  project.files.some((file) => file.find('TSTypeAnnotation').some((type) => returnedEnum(parentOf(type)))),
);

export function returnedEnum(fn: Node | undefined): Enum | undefined {
  const kind = enumNamedBy(soleType(returnTypeOf(fn)));
  return kind && isFunction(fn) && callSitesOf(fn) ? kind : undefined;
}

const slots = new WeakMap<Node, Enum | undefined>();

/** The enum that a variable or a parameter holds as a number. */
export function slotEnum(id: t.Identifier): Enum | undefined {
  if (!slots.has(id)) {
    // A slot that is asked about while it is being decided counts as words for that question only.
    slots.set(id, undefined);
    slots.set(id, inferSlotEnum(id));
  }
  return slots.get(id);
}

/** A parameter that its function narrows to some of the words, as in `state is Ending`, has to hold words. */
function isGuardedAsWord(id: t.Identifier): boolean {
  const result = returnTypeOf(parentOf(id));
  return is(result, 'TSTypePredicate') && isNamed(result.parameterName, id.name);
}

function inferSlotEnum(id: t.Identifier): Enum | undefined {
  const annotation = annotationOf(id);
  if (isGuardedAsWord(id)) return undefined;
  const declared = enumNamedBy(soleType(annotation));
  const given = annotation && !declared ? undefined : valuesGivenTo(id, declared !== undefined);
  if (!given || declared) return given && declared;
  const inherited = given.map(enumOf).find(Boolean);
  if (inherited) return given.every((value) => fitsEnum(value, inherited)) ? inherited : undefined;
  // A name that only ever holds literals takes the enum if that is what it is used as.
  const kind = ENUMS.find(
    (candidate) => given.some((value) => !isNothing(value)) && given.every((value) => fitsEnum(value, candidate)),
  );
  return kind && referencesTo(id).some((use) => !isWritten(use) && wantedAt(use) === kind) ? kind : undefined;
}

function fitsEnum(value: Node, kind: Enum): boolean {
  const inner = unwrap(value);
  if (is(inner, 'ConditionalExpression')) return fitsEnum(inner.consequent, kind) && fitsEnum(inner.alternate, kind);
  if (is(inner, 'LogicalExpression'))
    return (inner.operator === '&&' || fitsEnum(inner.left, kind)) && fitsEnum(inner.right, kind);
  return isWord(value, kind) || isNothing(value) || enumOf(value) === kind;
}

/** All that a variable or a parameter is given; undefined where some of it is out of sight. */
function valuesGivenTo(id: t.Identifier, annotated: boolean): Node[] | undefined {
  const parent = parentOf(id);
  if (is(parent, 'VariableDeclarator')) {
    const loop = parentOf(parentOf(parent) ?? parent);
    if (isExported(id) || is(loop, 'ForOfStatement', 'ForInStatement')) return undefined;
    return [...(parent.init ? [parent.init] : []), ...valuesAssignedTo(id)];
  }
  const passed = argumentsPassedTo(id, !annotated);
  return passed && [...passed, ...(is(parent, 'AssignmentPattern') ? [parent.right] : []), ...valuesAssignedTo(id)];
}

function targetEnum(target: Node | undefined): Enum | undefined {
  if (is(target, 'AssignmentPattern')) return targetEnum(target.left);
  return target && enumOf(target);
}

/** A list of literals that is only ever asked whether it holds one of the SDK's values, with the enum of those. */
export function listEnum(list: Node): Enum | undefined {
  const array = unwrap(is(list, 'NewExpression') && callNamed(list, /^Set$/) ? (list.arguments[0] ?? list) : list);
  if (!is(array, 'ArrayExpression') || array.elements.length === 0) return undefined;
  if (array !== list && !is(list, 'NewExpression')) return undefined;
  const id = variableOf(parentOf(list));
  const kind = ENUMS.find((candidate) => array.elements.every((item) => item && isWord(item, candidate)));
  const types = [
    id && annotationOf(id) && (itemType(annotationOf(id)) ?? id),
    is(list, 'NewExpression') ? list.typeParameters?.params[0] : undefined,
  ];
  if (!kind || (id && isExported(id)) || types.some((type) => type && !enumNamedBy(type))) return undefined;
  const asked = (id ? referencesTo(id) : [list]).map((use) => {
    const member = memberOn(use);
    return member && /^(includes|has)$/.test(keyOf(member) ?? '') ? callOf(member)?.arguments[0] : undefined;
  });
  return asked.length > 0 && asked.every((value) => value && enumOf(value) === kind) ? kind : undefined;
}

function switchEnum(statement: t.SwitchStatement): Enum | undefined {
  const kind = enumOf(statement.discriminant);
  const tests = statement.cases.flatMap(({ test }) => test ?? []);
  // The enums have members beyond the old words, so a switch that covered them all stays exhaustive only on words.
  return kind && tests.every((test) => isWord(test, kind)) && tests.length < WORDS[kind].length ? kind : undefined;
}

/** What the place where an expression stands wants: an enum's number, `either`, or (undefined) a word. */
export function wantedAt(value: Node): Enum | 'either' | undefined {
  const node = outermost(value);
  const user = parentOf(node);
  if (!user || isCondition(node) || is(user, 'ExpressionStatement')) return 'either';
  if (is(user, 'ConditionalExpression', 'LogicalExpression')) return wantedAt(user);
  if (isEquality(user)) {
    const kind = enumOf(user.left) ?? enumOf(user.right);
    return kind && fitsEnum(user.left, kind) && fitsEnum(user.right, kind) ? kind : undefined;
  }
  const statement = is(user, 'SwitchCase') ? parentOf(user) : user;
  if (is(statement, 'SwitchStatement')) return switchEnum(statement);
  if (is(user, 'VariableDeclarator')) return is(user.id, 'Identifier') ? slotEnum(user.id) : undefined;
  if (is(user, 'AssignmentExpression', 'AssignmentPattern'))
    return user.left === node ? 'either' : targetEnum(user.left);
  if (is(user, 'ObjectProperty') && user.value === node) {
    const shape = sdkLiteralOf(parentOf(user))?.shape;
    return shape ? enumIn(fieldOf([shape], keyOf(user) ?? '')) : undefined;
  }
  if (is(user, 'ReturnStatement')) return returnedEnum(functionOf(user));
  if (is(user, 'ArrowFunctionExpression')) return returnedEnum(user);
  if (is(user, 'ArrayExpression')) {
    const around = parentOf(user);
    return listEnum(is(around, 'NewExpression') ? around : user);
  }
  return isCall(user) && user.callee !== node
    ? argumentEnum(user, (user.arguments as Node[]).indexOf(node))
    : undefined;
}

function argumentEnum(call: Call, index: number): Enum | undefined {
  const receiver = receiverIfCalled(call, /^(includes|has)$/);
  if (receiver) return listEnum(initialValueOf(receiver));
  return calleesOf(call.callee)
    .map((fn) => (isFunction(fn) ? parametersOf(fn)[index] : undefined))
    .map((parameter) => (is(parameter, 'AssignmentPattern') ? parameter.left : parameter))
    .map((id) => (is(id, 'Identifier') ? slotEnum(id) : undefined))
    .find(Boolean);
}
