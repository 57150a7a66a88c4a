import { type Code, code, startOf } from '../../kit/edits.js';
import { containingIn } from '../../kit/js/analysis/test-runner.js';
import { gapBefore, indentLines, objectCode, startsLine } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { calleeName, is, isCall, type Node } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { isInConfig, type Layout, roleAt } from './layouts.js';

/** What a test expects as the arguments of one registration. False where they cannot be told apart. */
export function moveExpectations(context: RuleContext, given: readonly Node[], layouts: readonly Layout[]): boolean {
  const callback = given.at(-1);
  if (given.some((node) => is(node, 'SpreadElement'))) return false;
  // Sinon may be given only the name.
  if (!callback || given.length === 1) return true;
  const file = fileOf(callback);
  const fitting = layouts.filter(
    (layout) => layout.length === given.length && given.every((node, index) => mayBe(node, layout[index])),
  );
  const roles = given.map((_, index) => roleAt(fitting, index));
  if (roles.some((role) => !role)) return false;
  const fields = given.flatMap((node, index) => {
    const role = roles[index];
    return isInConfig(role) ? [{ node, role }] : [];
  });
  const [first, last] = [fields[0]?.node, fields.at(-1)?.node];
  const block = startsLine(file, callback);
  const outer = `\n${file.indentAt(callback)}`;
  if (!first || !last) {
    if (!roles.includes('metadata')) context.edit(file.at(startOf(callback)), `{},${gapBefore(callback)}`);
    return true;
  }
  const { indent, pad, trailingComma } = file.style;
  const opening = block ? `{${outer}${indent}` : `{${pad}`;
  const closing = block ? `${trailingComma ? ',' : ''}${outer}}` : `${pad}}`;
  for (const { node, role } of fields) {
    const [key, inner] = role.split('.');
    const value = inner ? expectShape(node) : node;
    context.edit(node, [node === first ? opening : '', `${key}: `, value, node === last ? closing : '']);
  }
  if (block) indentLines(context, file, { start: first.start, end: last.end });
  return true;
}

/** Tells `(name, description, callback)` from `(name, shape, callback)`. */
function mayBe(expected: Node, role: string | undefined): boolean {
  const text = fileOf(expected).textOf(expected);
  if (/^['"`]|^\w+\.(any\(String|string[A-Z])|\.match\.string$/.test(text))
    return !isInConfig(role) || role === 'description';
  return role !== 'description' || !/^\{|^\w+\.(any\(Object|objectContaining)|\.match\.object$/.test(text);
}

/** `expect.any(Object)`, `expect.anything()`, or the same from Sinon. */
export const isVague = (expected: Node): boolean =>
  isCall(expected)
    ? /^any(thing)?$/.test(calleeName(expected) ?? '')
    : /\bmatch\.(any|object)$/.test(fileOf(expected).textOf(expected));

/** What a test expected of a raw shape, as an expectation of the `z.object()` around it. */
export function expectShape(expected: Node): Code {
  return isVague(expected)
    ? expected
    : code`${containingIn(fileOf(expected))}(${objectCode(fileOf(expected), [code`shape: ${expected}`])})`;
}
