import { entriesIn } from '../rewrite/imports/statements.js';
import { type Call, calleeName, isCall, isMember, type Node, receiverOf } from '../syntax/nodes.js';
import type { SourceFile } from '../syntax/source-file.js';
import { externalPathOf, sourcesOf } from './origins.js';

/** What a test runner calls a value, whether it is a global or imported under any name: `expect`, `vi.mock`. */
export const runnerPathOf = (node: Node): string => externalPathOf(sourcesOf(node)[0]);

/** `actual` in `expect(actual).not.toBe(…)`. */
export function actualOf(matcher: Call): Node | undefined {
  let at = receiverOf(matcher);
  while (isMember(at)) at = at.object;
  return isCall(at) && runnerPathOf(at.callee) === 'expect' ? at.arguments[0] : undefined;
}

/** `expect.objectContaining`, by the name that the file has for `expect`. */
export function containingIn(file: SourceFile): string {
  const entry = entriesIn(file).find(({ imported, id }) => imported === 'expect' && id);
  return `${entry?.alias ?? 'expect'}.objectContaining`;
}

/** Whether a call is of a method of `assert`: Node's, Chai's or Sinon's. */
export const isAssertMethod = ({ callee }: Call): boolean =>
  sourcesOf(callee).some(
    (value) =>
      value.kind === 'external' && (/^(node:)?assert\b/.test(value.specifier) || /\bassert\./.test(value.path)),
  );

/** What `toHaveBeenCalledWith()` or one of its kin expects. A method of `assert` takes the actual value first. */
export function expectedArgumentsOf(matcher: Call): Node[] {
  const skips = /nth/i.test(calleeName(matcher) ?? '') || isAssertMethod(matcher);
  return matcher.arguments.slice(skips ? 1 : 0);
}
