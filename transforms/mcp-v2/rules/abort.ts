import { defineRule } from '../../kit/rule.js';
import { fileOf } from '../../kit/source-file.js';
import { keyOf, MEMBERS, type Node } from '../../kit/syntax.js';
import { failuresIn, requestsIn } from '../errors/caught.js';
import { comparedWith } from '../errors/comparisons.js';
import { readBehind } from '../errors/subjects.js';

export const abort = defineRule({
  id: 'mcp-v2/abort',
  title: 'An aborted request rejects with `SdkError`',
  why: "A request whose signal was already aborted used to reject with the signal's reason. It now rejects as one that is aborted later does, with an `SdkError` whose code is `RequestTimeout`.",
  before: "if (error.name === 'AbortError') return;",
  after: 'if (signal.aborted) return;',
  once: true,
  run(file) {
    const byName = file
      .match('StringLiteral', { value: 'AbortError' })
      .filter((literal) => comparedWith(literal).some((other) => isFromAbortable(readBehind(other, 'name')?.owner)));
    const byReason = file
      .find(...MEMBERS)
      .filter((member) => keyOf(member) === 'reason' && comparedWith(member).some(isFromAbortable));
    for (const node of [...byName, ...byReason])
      file.followUp(
        node,
        'info',
        'An aborted request now always rejects with an `SdkError`, never with the reason of the signal. Test `signal.aborted`.',
      );
  },
});

function isFromAbortable(error: Node | undefined): boolean {
  const requests = error ? failuresIn(error).flatMap(requestsIn) : [];
  return requests.some((call) => {
    const { flow } = fileOf(call).project;
    return call.arguments.some(
      (options) =>
        flow.member(
          flow.sources(options).filter(({ kind }) => kind === 'written'),
          'signal',
        ).length > 0,
    );
  });
}
