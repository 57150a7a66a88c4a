import { type Code, startOf } from '../../edits.js';
import type { RuleContext } from '../rule.js';
import { is, isCall, isMember, isShorthand, keyOf, memberOn, type Node, parentOf, stringOf } from '../syntax/nodes.js';
import { fileOf } from '../syntax/source-file.js';
import { renameMember } from './lists.js';

/** Replaces an expression that may be the value of a shorthand property. */
export function replaceValue(context: RuleContext, node: Node, replacement: Code): void {
  const parent = parentOf(node);
  const key = isShorthand(parent) ? `${keyOf(parent)}: ` : '';
  context.edit(node, [key, replacement]);
}

/** Renames the key of a member access, a property or a method, or a name by itself. A shorthand keeps its variable. */
export function renameKey(context: RuleContext, node: Node, name: string): void {
  const file = fileOf(node);
  if (isMember(node)) renameMember(context, node, name);
  else if (isShorthand(node)) context.edit(file.at(startOf(node)), `${name}: `);
  else if (is(node, 'TSQualifiedName')) context.edit(node.right, name);
  else if ('key' in node) context.edit(node.key, keyText(node, name));
  else context.edit(node, stringOf(node) ? file.quote(name) : name);
}

type Operator = '&&' | '||' | '?';

/** Makes an expression an operand of a new one with this operator. */
export function wrapInOperation(context: RuleContext, node: Node, operator: Operator, before: Code, after: Code): void {
  const [open, close] = needsParentheses(node, operator) ? ['(', ')'] : ['', ''];
  context.edit(node, [[open, before], node, [after, close]]);
}

/** Whether an expression with this operator needs parentheses in a node's place, for the parser or for the reader. */
function needsParentheses(node: Node, operator: Operator): boolean {
  const parent = parentOf(node);
  if (is(parent, 'LogicalExpression')) return parent.operator !== operator;
  if (is(parent, 'ConditionalExpression')) return operator === '?';
  return (
    is(parent, 'BinaryExpression', 'UnaryExpression', 'TSAsExpression', 'TSNonNullExpression') ||
    memberOn(node) !== undefined
  );
}

/** A property or a method under another key, to be written elsewhere. A shorthand keeps its variable. */
export function withKey(property: Node, name: string): Code {
  if (!('key' in property) || keyOf(property) === name) return property;
  // The whole property is being replaced, so a shorthand's value is written out, not referred to.
  if (isShorthand(property)) return `${name}: ${fileOf(property).textOf(property)}`;
  return [
    { start: property.start, end: property.key.start },
    keyText(property, name),
    { start: property.key.end, end: property.end },
  ];
}

const keyText = (property: Node, name: string): string =>
  'computed' in property && property.computed ? fileOf(property).quote(name) : name;

/** Asserts a value's type. Nothing changes at run time. */
export function assertType(context: RuleContext, node: Node, type: Code): void {
  const bare =
    isCall(node) ||
    isMember(node) ||
    is(node, 'Identifier', 'ObjectExpression', 'ArrayExpression', 'ParenthesizedExpression', 'TSNonNullExpression');
  replaceValue(context, node, [bare ? '' : '(', node, bare ? '' : ')', ' as ', type]);
}
