import { callNamed, chainFrom, rootOf } from '../../kit/js/syntax/chains.js';
import { is, isCall, type Node, within } from '../../kit/js/syntax/nodes.js';
import { isInside, siblingsOf } from '../../kit/js/syntax/statements.js';

/** The statements that do nothing but close these values, now or when the response ends. */
export function closingStatements(root: Node, closes: (receiver: Node) => boolean): Node[] {
  const isClose = (node: Node): boolean => {
    const { end, keys } = chainFrom(rootOf(is(node, 'UnaryExpression') ? node.argument : node));
    const call = rootOf(end);
    return closes(call) && /^close(\.catch)?$/.test(keys.join('.')) && isCall(end);
  };
  const onlyCloses = (node: Node): boolean => {
    if (is(node, 'BlockStatement')) return node.body.length > 0 && node.body.every(onlyCloses);
    return isClose(is(node, 'ExpressionStatement') ? node.expression : node);
  };
  const hooks = within(root, 'ExpressionStatement').filter(({ expression }) => {
    const listener = callNamed(expression, /^(on|once)$/)?.arguments[1];
    return is(listener, 'ArrowFunctionExpression', 'FunctionExpression') && onlyCloses(listener.body);
  });
  const single = within(root, 'ExpressionStatement').filter(
    (statement) => onlyCloses(statement) && !isInside(statement, hooks),
  );
  // A block that would be left empty stays, and so does what it closes.
  return [...hooks, ...single].filter((statement) => siblingsOf(statement).some((other) => !isInside(other, single)));
}
