import { contains } from '../../kit/edits.js';
import { type Call, is, isCall, type Node, unwrap, within } from '../../kit/js/syntax/nodes.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { runBy } from '../syntax/reach.js';
import { concernsSession } from './sessions.js';

/**
 * What may turn a request away for a reason that has nothing to do with its session, such as a maintenance switch, a
 * licence or a quota. `isJudged` is true of an expression that the caller has already found harmless.
 */
export function guardsIn(
  statements: readonly Node[],
  handles: readonly Call[],
  isJudged: (node: Node) => boolean,
): Node[] {
  const route = statements[0] && functionOf(statements[0]);
  const own = <T extends Node>(nodes: readonly T[]): T[] => nodes.filter((node) => functionOf(node) === route);
  const serves = (node: Node): boolean => handles.some((handle) => contains(node, handle));
  const leaves = (node: Node): boolean => own(within(node, 'ReturnStatement', 'ThrowStatement')).length > 0;
  const decides = (arms: readonly (Node | null | undefined)[]): boolean => {
    const written = arms.flatMap((arm) => arm ?? []);
    return written.some(serves) ? written.filter(serves).length < arms.length : written.some(leaves);
  };

  const tests = own(statements.flatMap((statement) => within(statement, 'IfStatement', 'SwitchStatement'))).flatMap(
    (branch) => {
      if (is(branch, 'IfStatement')) return decides([branch.consequent, branch.alternate]) ? partsOf(branch.test) : [];
      return decides(branch.cases) ? [branch.discriminant] : [];
    },
  );
  const steps = own(statements.flatMap((statement) => within(statement, 'ExpressionStatement')))
    .map(({ expression }) => expression)
    .filter(mayRefuse);
  return [...tests, ...steps].filter((node) => !isJudged(node) && !concernsSession(node));
}

/** The conditions that a test combines. */
function partsOf(test: Node): Node[] {
  const node = unwrap(test);
  if (is(node, 'LogicalExpression')) return [node.left, node.right].flatMap(partsOf);
  return is(node, 'UnaryExpression') && node.operator === '!' ? partsOf(node.argument) : [node];
}

/** A call that is made for no result refuses by throwing. One that is awaited may do so in a library. */
function mayRefuse(step: Node): boolean {
  if (is(step, 'AwaitExpression')) return isCall(step.argument);
  return isCall(step) && runBy([step]).some((node) => is(node, 'ThrowStatement'));
}
