import { usesOfTarget } from '../../kit/js/analysis/forward-uses.js';
import { stringHeldBy } from '../../kit/js/analysis/origins.js';
import { expectedArgumentsOf } from '../../kit/js/analysis/test-runner.js';
import type { RuleContext } from '../../kit/js/rule.js';
import {
  append,
  type Call,
  type FunctionNode,
  is,
  keyOf,
  memberOn,
  type Node,
  parametersOf,
  parentOf,
} from '../../kit/js/syntax/nodes.js';
import { bySourceOrder } from '../../kit/js/syntax/statements.js';
import { indexOn, moveBindings, moveIndex } from './argument-positions.js';
import { moveExpectations } from './expectations.js';
import { callbackIndex, type Layout, layoutOf } from './layouts.js';
import type { Spy, Which } from './spies.js';
import { ignoresPositions, matcherOn } from './spy-uses.js';

const EQUALS = /^(to(Strict)?Equal|toMatchObject|toBe|eql|equals?|(deep)?(strict)?Equal)$/i;

/** Makes what reads a spy's arguments follow these registrations to v2. Returns the uses that could not be moved. */
export function movePositions(context: RuleContext, spy: Spy, calls: readonly Call[]): Node[] {
  const all = calls
    .toSorted(bySourceOrder)
    .map((call) => ({ name: stringHeldBy(call.arguments[0]), layout: layoutOf(call) }));
  const inOrder = runInOrder(calls);
  const meantBy = (which: Which): typeof all =>
    all.filter(({ name }, index) => (typeof which === 'number' ? inOrder && index === which : name && name === which));
  const layoutsOf = (...picked: readonly Which[]): Layout[] =>
    (picked.every((which) => meantBy(which).length > 0) ? picked.flatMap(meantBy) : all).map(({ layout }) => layout);
  const moveExpected = (given: readonly Node[]): boolean =>
    moveExpectations(context, given, layoutsOf(stringHeldBy(given[0])));
  const picks = new Map<Node, Which[]>();
  for (const { node, which } of spy.recorded) append(picks, node, which);

  const moveUse = (use: Node, layouts: readonly Layout[], skipped: number): boolean => {
    const [index, expected] = [indexOn(use), expectedOf(use)];
    if (index) return moveIndex(context, index, layouts, skipped);
    if (is(use, 'ArrayPattern')) return skipped === 0 && moveBindings(context, use, use.elements, layouts);
    if (is(expected, 'ArrayExpression'))
      return skipped === 0 && moveExpected(expected.elements.filter((item) => item !== null));
    recount(context, use, callbackIndex(layouts) + 1 - skipped);
    return ignoresPositions(use);
  };
  const moveImplementation = (fn: FunctionNode): Node[] => {
    const [parameters, layouts] = [parametersOf(fn), layoutsOf(undefined)];
    const rest = parameters.at(-1);
    if (is(rest, 'RestElement') && parameters.length <= 2)
      return usesOfTarget(rest.argument).filter((use) => !moveUse(use, layouts, parameters.length - 1));
    return moveBindings(context, fn, parameters, layouts) ? [] : [fn];
  };

  return [
    ...spy.unknown,
    ...[...spy.implementations].flatMap(moveImplementation),
    ...[...picks].flatMap(([use, given]) => (moveUse(use, layoutsOf(...given), 0) ? [] : [use])),
    ...[...spy.assertions].filter((matcher) => !moveExpected(expectedArgumentsOf(matcher))),
  ].toSorted(bySourceOrder);
}

/** Whether the calls are statements of one block, so that a spy gets them as they are written. */
function runInOrder(calls: readonly Call[]): boolean {
  const blocks = new Set(
    calls.map(parentOf).map((statement) => is(statement, 'ExpressionStatement') && parentOf(statement)),
  );
  return blocks.size === 1 && !blocks.has(false);
}

/** What an expression is asserted to equal. */
function expectedOf(actual: Node): Node | undefined {
  const matcher = matcherOn(actual);
  return matcher?.call && EQUALS.test(matcher.name) ? expectedArgumentsOf(matcher.call)[0] : undefined;
}

/** `expect(call).toHaveLength(4)`, and `expect(call.length).toBe(4)`. */
function recount(context: RuleContext, list: Node, length: number): void {
  const [matcher, member] = [matcherOn(list), memberOn(list)];
  const asserted = member && keyOf(member) === 'length' ? expectedOf(member) : undefined;
  const count = /length/i.test(matcher?.name ?? '') ? matcher?.call?.arguments.at(-1) : asserted;
  if (is(count, 'NumericLiteral') && count.value !== length) context.edit(count, String(length));
}
