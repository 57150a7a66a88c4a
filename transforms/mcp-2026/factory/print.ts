import { type Code, startOf } from '../../kit/edits.js';
import { fileOf } from '../../kit/source-file.js';
import { is, type Node, parentOf, unwrap, within } from '../../kit/syntax.js';
import { awaited, bindingOf, declaratorOf, functionOf } from '../code/blocks.js';

/** Whether code awaits in the function that holds it. */
export const awaits = (code: readonly Node[]): boolean =>
  code.some((root) =>
    within(root, 'AwaitExpression', 'ForOfStatement').some(
      (node) => (is(node, 'AwaitExpression') || node.await) && functionOf(node) === functionOf(root),
    ),
  );

/** A function that gives an expression's value, or a member of it: the function's own name, where that is the same. */
export function arrowFor(value: Node, place: Node, text: (node: Node) => Code, suffix = ''): Code {
  const inner = suffix === '' ? awaited(value) : unwrap(value);
  if (
    suffix === '' &&
    is(inner, 'CallExpression') &&
    inner.arguments.length === 0 &&
    isPlainFunction(inner.callee, place)
  )
    return text(inner.callee);
  const operand = suffix !== '' && is(inner, 'AwaitExpression') ? ['(', text(inner), ')'] : text(inner);
  return [awaits([inner]) ? 'async ' : '', '() => ', operand, suffix];
}

/** The SDK passes the factory a context, and the name is read at once rather than on the first request. */
function isPlainFunction(callee: Node, place: Node): boolean {
  const id = bindingOf(callee);
  if (!id || (declaratorOf(id) && startOf(id) > startOf(place))) return false;
  const functions = fileOf(id).project.flow.functions(callee);
  return functions.length > 0 && functions.every(({ params }) => params.length === 0);
}

/** The type of a declared name, as TypeScript code, for a variable that holds its value from time to time. */
export function typeOf(id: Node): string | undefined {
  const file = fileOf(id);
  const declarator = declaratorOf(id);
  if (is(id, 'Identifier') && is(id.typeAnnotation, 'TSTypeAnnotation'))
    return file.textOf(id.typeAnnotation.typeAnnotation);
  const value = declarator?.init && awaited(declarator.init);
  if (!declarator?.init || !is(value, 'NewExpression', 'CallExpression')) return undefined;
  const callee = file.textOf(value.callee);
  if (!/^[\w$.]+$/.test(callee)) return undefined;
  const result = is(value, 'NewExpression') ? callee : `ReturnType<typeof ${callee}>`;
  const whole = value === unwrap(declarator.init) ? result : `Awaited<${result}>`;
  const property = parentOf(id);
  return is(property, 'ObjectProperty') ? `${whole}[${file.quote(file.textOf(property.key))}]` : whole;
}

/** Makes a call do nothing while the name that it starts from holds nothing. */
export function makeOptional(use: Node, name?: string): void {
  const file = fileOf(use);
  const user = parentOf(use);
  const plain = is(user, 'MemberExpression') && !user.computed ? '?' : '?.';
  const mark = is(user, 'MemberExpression', 'CallExpression') ? plain : '';
  if (name !== undefined || mark !== '') file.replace(use, [name ?? use, mark]);
}
