import { type Code, code } from '../kit/edits.js';
import { fileOf } from '../kit/source-file.js';
import { is, isCall, isMember, type Node, parentOf } from '../kit/syntax.js';

/** Asserts a value's type where it meets the SDK. Nothing changes at run time. */
export function assertType(node: Node, type: Code): void {
  const file = fileOf(node);
  const parent = parentOf(node);
  if (
    is(node, 'ParenthesizedExpression') &&
    is(node.expression, 'ObjectExpression') &&
    is(parent, 'ArrowFunctionExpression')
  ) {
    return file.wrap(node, '', code` as ${type}`);
  }
  if (is(parent, 'ObjectProperty') && parent.shorthand) return file.replace(node, code`${node}: ${node} as ${type}`);
  const bare =
    isCall(node) ||
    isMember(node) ||
    is(node, 'Identifier', 'ObjectExpression', 'ArrayExpression', 'ParenthesizedExpression', 'TSNonNullExpression');
  file.wrap(node, bare ? '' : '(', code`${bare ? '' : ')'} as ${type}`);
}
