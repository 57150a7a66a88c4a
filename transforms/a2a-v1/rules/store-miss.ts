import { contains } from '../../kit/edits.js';
import { defineRule } from '../../kit/js/rule.js';
import { isEquality } from '../../kit/js/syntax/expressions.js';
import { calleeName, closest, is, keyOf, type Node, within } from '../../kit/js/syntax/nodes.js';
import { conditionsAt } from '../model/conditions.js';
import { methodsOf } from '../model/implementers.js';
import { isNothing } from '../model/syntax.js';

/** Whether a statement runs on the sole condition that something was not found. */
function isMiss(statement: Node): boolean {
  const around = closest(statement, 'IfStatement')?.test ?? {};
  const [nearest, second] = conditionsAt(statement).filter(({ test }) => contains(around, test));
  if (!nearest || second) return false;
  const { test, holds: truthy } = nearest;
  if (isEquality(test))
    return truthy === test.operator.startsWith('=') && (isNothing(test.right) || keyOf(test.left) === 'length');
  return (
    !truthy &&
    (is(test, 'Identifier', 'MemberExpression') ||
      (is(test, 'CallExpression') && /^(has|exists)/.test(calleeName(test) ?? '')))
  );
}

export const storeMiss = defineRule({
  id: 'a2a-v1/store-miss',
  title: '`load` is called for tasks that were never saved',
  why: 'The SDK now loads a task before it first saves it. A store that throws on a miss would fail every new task.',
  before: 'if (!row) throw new Error(`No task ${id}`);',
  after: 'if (!row) return undefined;',
  runOnProject(project, context) {
    for (const load of methodsOf(project, 'TaskStore', 'load')) {
      for (const statement of within(load, 'ThrowStatement').filter(isMiss))
        context.report(
          statement,
          'check',
          '1.x calls `load` before a new task is first saved. If this throws because the task is missing, return `undefined` instead, or every new task fails.',
        );
    }
  },
});
