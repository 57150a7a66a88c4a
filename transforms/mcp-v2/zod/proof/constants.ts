import { sourcesOf, writtenNodeOf } from '../../../kit/js/analysis/origins.js';
import {
  is,
  isWritten,
  keyOf,
  memberOn,
  type Node,
  parentOf,
  stringOf,
  unwrap,
  userOf,
} from '../../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../../kit/js/syntax/scope.js';
import { declarerOfName, initialValueOf, variableOf } from '../../../kit/js/syntax/variables.js';

/** The primitive, or the list of primitives, that an expression always is. `undefined` where that cannot be told. */
export function constantOf(node: Node): unknown {
  const literal = literalOf(node);
  if (!is(literal, 'ArrayExpression')) return primitiveOf(node);
  const items = literal.elements.map((item) => (item ? primitiveOf(item) : undefined));
  return items.includes(undefined) || isChangedLater(literal) ? undefined : items;
}

function isChangedLater(list: Node): boolean {
  const name = variableOf(userOf(list));
  const members = (name ? referencesTo(name) : []).flatMap((use) => memberOn(use) ?? []);
  return members.some(
    (member) => isWritten(member) || /^(push|unshift|splice|pop|shift|fill)$/.test(keyOf(member) ?? ''),
  );
}

function primitiveOf(node: Node): string | number | boolean | null | undefined {
  const literal = literalOf(node);
  if (is(literal, 'NumericLiteral', 'BooleanLiteral')) return literal.value;
  if (is(literal, 'NullLiteral')) return null;
  if (is(literal, 'UnaryExpression') && literal.operator === '-' && is(literal.argument, 'NumericLiteral'))
    return -literal.argument.value;
  return stringOf(literal);
}

/** What a constant or a key of one was written as. Any other expression stands for itself. */
export function literalOf(node: Node): Node {
  const inner = unwrap(node);
  const declarer = declarerOfName(inner);
  const declaration = declarer && parentOf(declarer);
  if (is(declaration, 'VariableDeclaration') && declaration.kind === 'const') {
    const initial = unwrap(initialValueOf(inner));
    if (!is(initial, 'Identifier', 'MemberExpression')) return initial;
  }
  // A parameter or a variable may also be `undefined`, of which the flow says nothing.
  const root = is(inner, 'MemberExpression') ? declarerOfName(inner.object) : declarer;
  if (!is(root && parentOf(root), 'ImportDeclaration') && !is(inner, 'MemberExpression')) return inner;
  if (!is(root && parentOf(root), 'ImportDeclaration', 'VariableDeclaration')) return inner;
  const [only, second] = sourcesOf(inner);
  return (only && !second && writtenNodeOf(only)) || inner;
}
