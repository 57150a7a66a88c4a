import { basesOf } from '../../kit/flow/members.js';
import type { Value } from '../../kit/flow/values.js';
import { fileOf } from '../../kit/source-file.js';
import {
  calleeName,
  is,
  isCall,
  isNamed,
  isUndefined,
  type Node,
  parametersOf,
  parentOf,
  receiverOf,
  returnsOf,
} from '../../kit/syntax.js';
import { V1 } from '../../mcp/targets.js';
import { argumentsFor, isSameValue, resolved } from './subjects.js';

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
  for (let at = subject, parent = parentOf(at); parent; at = parent, parent = parentOf(at)) {
    for (const [condition, truth] of conditionsAt(parent, at)) {
      const guards = implied(condition, truth, subject, depth);
      if (guards.length > 0) return guards;
    }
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

type Condition = readonly [condition: Node, truth: boolean];

/** What is known on the way from a node to one of its children, the latest first. */
function conditionsAt(parent: Node, child: Node): Condition[] {
  if (is(parent, 'LogicalExpression'))
    return child === parent.right && parent.operator !== '??' ? [[parent.left, parent.operator === '&&']] : [];
  if (is(parent, 'IfStatement', 'ConditionalExpression'))
    return child === parent.test ? [] : [[parent.test, child === parent.consequent]];
  if (!is(parent, 'BlockStatement', 'Program', 'SwitchCase')) return [];
  const statements: Node[] = is(parent, 'SwitchCase') ? parent.consequent : parent.body;
  const earlier = statements
    .slice(0, Math.max(0, statements.indexOf(child)))
    .reverse()
    .flatMap(conditionsAfter);
  return is(parent, 'SwitchCase') && parent.test && child !== parent.test ? [...earlier, [parent.test, true]] : earlier;
}

function conditionsAfter(statement: Node): Condition[] {
  if (is(statement, 'IfStatement')) return leaves(statement.consequent) ? [[statement.test, false]] : [];
  const call = is(statement, 'ExpressionStatement') ? statement.expression : undefined;
  if (!isCall(call)) return [];
  const asserted = /^(assert|ok|invariant)$/.test(calleeName(call) ?? '') ? call.arguments[0] : undefined;
  return asserted ? [[asserted, true]] : calleeName(call) === 'toBeInstanceOf' ? [[call, true]] : [];
}

function leaves(statement: Node | undefined): boolean {
  if (is(statement, 'BlockStatement')) return leaves(statement.body.at(-1));
  return is(statement, 'ReturnStatement', 'ThrowStatement', 'ContinueStatement', 'BreakStatement');
}

function implied(condition: Node, truth: boolean, subject: Node, depth: number): Guard[] {
  const test = resolved(condition);
  if (depth > MAX_DEPTH) return [];
  const deeper = test === condition ? depth : depth + 1;
  if (is(test, 'UnaryExpression') && test.operator === '!') return implied(test.argument, !truth, subject, deeper);
  if (is(test, 'LogicalExpression') && test.operator !== '??') {
    const of = (side: Node): Guard[] => implied(side, truth, subject, deeper);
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
  const [fn, other] = index === -1 ? [] : fileOf(test).project.flow.functions(test.callee);
  const parameter = fn && !other ? parametersOf(fn)[index] : undefined;
  if (!fn || !parameter) return [];
  const answers = returnsOf(fn).filter((answer) => !is(answer, 'BooleanLiteral') || answer.value);
  return anyOf(answers, (answer) => implied(answer, true, parameter, depth + 1));
}

/** What a value is of no v1 class. */
const OTHER = 'other';

function v1ClassOf(node: Node, value: Value): string {
  const own = (value.kind === 'instance' || value.kind === 'written') && value.node;
  const candidates =
    own && is(own, 'ClassDeclaration', 'ClassExpression') ? basesOf(fileOf(node).project.flow, own) : [value];
  const found = candidates.find((candidate) => candidate.kind === 'external' && candidate.specifier.startsWith(V1));
  return found?.kind === 'external' ? (/^(\w+Error)#?$/.exec(found.path)?.[1] ?? OTHER) : OTHER;
}

/** The v1 error class that an expression names or extends. */
export function classNamed(type: Node | undefined): string {
  const names = type
    ? fileOf(type)
        .project.flow.sources(type)
        .map((value) => v1ClassOf(type, value))
    : [];
  return names.find((name) => name !== OTHER) ?? OTHER;
}

/** The v1 error classes that a value may have where it is used, by its guards, else by its type or its making. */
export function classesOf(subject: Node): Set<string> {
  const sources = fileOf(subject).project.flow.sources(subject);
  const declared = sources.filter((value) => value.kind === 'external' && value.origin?.type.startsWith('TS'));
  const guards = guardsOn(subject);
  const guarded = guards.map(({ type }) => classNamed(type));
  const typed = declared.map((value) => v1ClassOf(subject, value));
  const settled = typed.length > 0 && !typed.includes(OTHER);
  if (guards.length > 0 && (!settled || guards.every(({ type }) => type))) return new Set(guarded);
  // A type stands for what cannot be traced, and for the doubles that tests pass.
  const known = settled ? sources.filter(({ kind }) => kind !== 'unknown' && kind !== 'written') : sources;
  return new Set(known.map((value) => v1ClassOf(subject, value)));
}
