import { statementsOf } from '../../kit/imports/statements.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import { type Call, isCall, isMember, type Node, receiverOf } from '../../kit/syntax.js';

/** What a test runner calls a value, whether it is a global or imported under any name: `expect`, `vi.mock`. */
export function runnerPathOf(node: Node): string {
  const [value] = fileOf(node).project.flow.sources(node);
  return value?.kind === 'external' ? value.path : '';
}

/** `actual` in `expect(actual).not.toBe(…)`. */
export function actualOf(matcher: Call): Node | undefined {
  let at = receiverOf(matcher);
  while (isMember(at)) at = at.object;
  return isCall(at) && runnerPathOf(at.callee) === 'expect' ? at.arguments[0] : undefined;
}

/** `expect.objectContaining`, by the name that the file has for `expect`. */
export function containingIn(file: SourceFile): string {
  const entry = statementsOf(file)
    .flatMap(({ entries }) => entries)
    .find(({ imported, id }) => imported === 'expect' && id);
  return `${entry?.alias ?? 'expect'}.objectContaining`;
}
