import { argumentsFor, isSameValue, resolved } from '../../kit/js/analysis/bindings.js';
import { basesOf } from '../../kit/js/analysis/flow/members.js';
import type { Value } from '../../kit/js/analysis/flow/values.js';
import { functionsOf, sourcesOf, valuesAt, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import { type Condition, conditionsOn } from '../../kit/js/syntax/conditions.js';
import {
  ancestorsOf,
  calleeName,
  is,
  isCall,
  isClass,
  isNamed,
  isUndefined,
  type Node,
  parametersOf,
  parentOf,
  receiverOf,
  returnsOf,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { v1PathOf } from '../sdk.js';

/** One way in which a value can have reached a place. */
export interface Guard {
  /** An `instanceof`, a `toBeInstanceOf()`, or a condition that says nothing of the class. */
  readonly test: Node;
  readonly type?: Node;
}

const MAX_DEPTH = 6;

/** The class tests of which one has passed wherever an expression runs. Empty where nothing narrows it. */
export function guardsOn(subject: Node, depth = 0): Guard[] {
  if (depth > MAX_DEPTH) return [];
  for (const { test, holds } of conditionsAt(subject)) {
    const guards = guardsImpliedBy(test, holds, subject, depth);
    if (guards.length > 0) return guards;
  }
  const source = resolved(subject);
  const ways = is(source, 'ConditionalExpression')
    ? [source.consequent, source.alternate].filter((way) => !isUndefined(way) && !is(way, 'NullLiteral'))
    : argumentsFor(source);
  return anyOf(ways, (way) => guardsOn(way, depth + 1));
}

function anyOf(ways: readonly Node[], guardsOf: (way: Node) => Guard[]): Guard[] {
  const guards = ways.flatMap((way): Guard[] => {
    const found = guardsOf(way);
    return found.length > 0 ? found : [{ test: way }];
  });
  return guards.some(({ type }) => type) ? guards : [];
}

/** What is known where a node stands, the latest first. A `case` counts for the sake of `switch (true)`. */
function conditionsAt(node: Node): Condition[] {
  return [node, ...ancestorsOf(node)].flatMap((child) => {
    const clause = parentOf(child);
    const test = is(clause, 'SwitchCase') && clause.test !== child ? clause.test : undefined;
    return [...conditionsOn(child), ...(test ? [{ test, holds: true }] : [])];
  });
}

function guardsImpliedBy(condition: Node, truth: boolean, subject: Node, depth: number): Guard[] {
  const test = resolved(condition);
  if (depth > MAX_DEPTH) return [];
  const deeper = test === condition ? depth : depth + 1;
  if (is(test, 'UnaryExpression') && test.operator === '!')
    return guardsImpliedBy(test.argument, !truth, subject, deeper);
  if (is(test, 'LogicalExpression') && test.operator !== '??') {
    const of = (side: Node): Guard[] => guardsImpliedBy(side, truth, subject, deeper);
    if ((test.operator === '&&') !== truth) return anyOf([test.left, test.right], of);
    const right = of(test.right);
    return right.length > 0 ? right : of(test.left);
  }
  if (!truth) return [];
  if (is(test, 'BinaryExpression')) {
    const narrows = test.operator === 'instanceof' && !isNamed(test.right, 'Error') && isSameValue(test.left, subject);
    return narrows ? [{ test, type: test.right }] : [];
  }
  if (!isCall(test)) return [];
  const expectation = calleeName(test) === 'toBeInstanceOf' ? receiverOf(test) : undefined;
  if (isCall(expectation)) {
    const [actual] = expectation.arguments;
    return actual && isSameValue(actual, subject) ? [{ test, type: test.arguments[0] }] : [];
  }
  // A predicate of the repository's own, such as `isHttpError(error)`.
  const index = test.arguments.findIndex((argument) => isSameValue(argument, subject));
  const [fn, other] = index === -1 ? [] : functionsOf(test.callee);
  const parameter = fn && !other ? parametersOf(fn)[index] : undefined;
  if (!fn || !parameter) return [];
  const answers = returnsOf(fn).filter((answer) => !is(answer, 'BooleanLiteral') || answer.value);
  return anyOf(answers, (answer) => guardsImpliedBy(answer, true, parameter, depth + 1));
}

/** What a value is of no v1 class. */
const OTHER = 'other';

function v1ClassOf(value: Value): string {
  const own = value.kind === 'instance' ? value.node : writtenNodeOf(value);
  const candidates = isClass(own) ? basesOf(fileOf(own).project.flow, own) : [value];
  return /^(\w+Error)#?$/.exec(candidates.map(v1PathOf).find(Boolean) ?? '')?.[1] ?? OTHER;
}

/** The v1 error class that an expression names or extends. */
export function classNamed(type: Node | undefined): string {
  return (
    valuesAt(type)
      .map(v1ClassOf)
      .find((name) => name !== OTHER) ?? OTHER
  );
}

/** The v1 error classes that a value may have where it is used, by its guards, else by its type or its making. */
export function classesOf(subject: Node): Set<string> {
  const sources = sourcesOf(subject);
  const declared = sources.filter((value) => value.kind === 'external' && value.origin?.type.startsWith('TS'));
  const guards = guardsOn(subject);
  const guarded = guards.map(({ type }) => classNamed(type));
  const typed = declared.map(v1ClassOf);
  const settled = typed.length > 0 && !typed.includes(OTHER);
  if (guards.length > 0 && (!settled || guards.every(({ type }) => type))) return new Set(guarded);
  // A type stands for what cannot be traced, and for the doubles that tests pass.
  const known = settled ? sources.filter(({ kind }) => kind !== 'unknown' && kind !== 'written') : sources;
  return new Set(known.map(v1ClassOf));
}

export const isGuardedBy = (subject: Node, test: Node): boolean =>
  guardsOn(subject).some((guard) => guard.test === test);
