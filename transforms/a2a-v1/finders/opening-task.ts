import type * as t from '@babel/types';
import { isEquality } from '../../kit/js/syntax/expressions.js';
import {
  ancestorsOf,
  type FunctionNode,
  is,
  isMember,
  type Node,
  parametersOf,
  unwrap,
} from '../../kit/js/syntax/nodes.js';
import type { Publication } from '../model/executors.js';
import { holds } from '../model/shapes.js';
import { isNothing } from '../model/syntax.js';

/** The expression for the existing task in a test of whether there is one, with the outcome that means "none". */
function taskTested(node: Node): { task: Node; whenMissing: boolean } | undefined {
  const test = unwrap(node);
  if (is(test, 'UnaryExpression') && test.operator === '!') {
    const inner = taskTested(test.argument);
    return inner && { ...inner, whenMissing: !inner.whenMissing };
  }
  if (isEquality(test))
    return isNothing(test.right) && taskTested(test.left)
      ? { task: test.left, whenMissing: test.operator.startsWith('=') }
      : undefined;
  return (is(test, 'Identifier') || isMember(test)) && holds(test, 'Task')
    ? { task: test, whenMissing: false }
    : undefined;
}

export interface NewTaskTest {
  readonly statement: t.IfStatement;
  readonly task: Node;
  readonly whenMissing: boolean;
  readonly bus: string;
}

/** The test of whether a task exists already, inside which an executor publishes its task. */
export function newTaskTestAround(execute: FunctionNode, opening: Publication): NewTaskTest | undefined {
  const statement = ancestorsOf(opening.site).find(
    (at): at is t.IfStatement => is(at, 'IfStatement') && taskTested(at.test) !== undefined,
  );
  const tested = statement && taskTested(statement.test);
  const bus = parametersOf(execute)[1];
  return statement && tested && is(bus, 'Identifier') ? { statement, ...tested, bus: bus.name } : undefined;
}
