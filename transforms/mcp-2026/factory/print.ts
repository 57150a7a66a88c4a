import { type Code, startOf } from '../../kit/edits.js';
import { functionsOf } from '../../kit/js/analysis/origins.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { unwrapAwait } from '../../kit/js/syntax/chains.js';
import { annotationOf, is, type Node, parentOf, unwrap } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { awaits } from '../../kit/js/syntax/statements.js';
import { bindingOf, declaratorOf } from '../../kit/js/syntax/variables.js';
import type { Factory } from './contract.js';

/** A function that gives an expression's value, or a member of it: the function's own name, where that is the same. */
export function arrowFor(value: Node, place: Node, text: (node: Node) => Code, suffix = ''): Code {
  const inner = suffix === '' ? unwrapAwait(value) : unwrap(value);
  const isBareCall = suffix === '' && is(inner, 'CallExpression') && inner.arguments.length === 0;
  if (isBareCall && isPlainFunction(inner.callee, place)) return text(inner.callee);
  const operand = suffix !== '' && is(inner, 'AwaitExpression') ? ['(', text(inner), ')'] : text(inner);
  return [awaits([inner]) ? 'async ' : '', '() => ', operand, suffix];
}

/** The SDK passes the factory a context, and the name is read at once rather than on the first request. */
function isPlainFunction(callee: Node, place: Node): boolean {
  const id = bindingOf(callee);
  if (!id || (declaratorOf(id) && startOf(id) > startOf(place))) return false;
  const functions = functionsOf(callee);
  return functions.length > 0 && functions.every(({ params }) => params.length === 0);
}

/** The type of a declared name, as TypeScript code, for a variable that holds its value from time to time. */
export function typeCodeOf(id: Node): string | undefined {
  const file = fileOf(id);
  const declarator = declaratorOf(id);
  const annotation = annotationOf(id);
  if (annotation) return file.textOf(annotation);
  const value = declarator?.init && unwrapAwait(declarator.init);
  if (!declarator?.init || !is(value, 'NewExpression', 'CallExpression')) return undefined;
  const callee = file.textOf(value.callee);
  if (!/^[\w$.]+$/.test(callee)) return undefined;
  const result = is(value, 'NewExpression') ? callee : `ReturnType<typeof ${callee}>`;
  const whole = value === unwrap(declarator.init) ? result : `Awaited<${result}>`;
  const property = parentOf(id);
  return is(property, 'ObjectProperty') ? `${whole}[${file.quote(file.textOf(property.key))}]` : whole;
}

/** Makes a call do nothing while the name that it starts from holds nothing. */
export function makeOptional(context: RuleContext, use: Node, name?: string): void {
  const user = parentOf(use);
  const plain = is(user, 'MemberExpression') && !user.computed ? '?' : '?.';
  const mark = is(user, 'MemberExpression', 'CallExpression') ? plain : '';
  if (name !== undefined || mark !== '') context.edit(use, [name ?? use, mark]);
}

/** A call of one of the SDK's 2026 entries, for the line of `at`. */
export function entryCallCode(
  context: RuleContext,
  callee: string,
  factory: Factory,
  at: Node,
  place: Node,
  options: Code[],
): Code {
  const file = fileOf(at);
  // The SDK answers a factory's error with "Internal server error", and tells nobody else.
  const all = factory.effects?.mayThrow ? [...options, 'onerror: console.error'] : options;
  const printed = factory.print(context, file.indentAt(at), place);
  return [callee, '(', printed, all.length > 0 ? [', ', objectCode(file, all)] : '', ')'];
}
