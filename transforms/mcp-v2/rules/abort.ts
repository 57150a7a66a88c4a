import { readBehind } from '../../kit/js/analysis/bindings.js';
import { comparedWith } from '../../kit/js/analysis/comparisons.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import type { Node } from '../../kit/js/syntax/nodes.js';
import { fileOf, membersNamed } from '../../kit/js/syntax/source-file.js';
import { codeCaughtAs, requestsIn } from '../errors/caught.js';

export const abort = defineRule({
  id: 'mcp-v2/abort',
  title: 'An aborted request rejects with `SdkError`',
  why: "A request whose signal was already aborted used to reject with the signal's reason. It now rejects as one that is aborted later does, with an `SdkError` whose code is `RequestTimeout`.",
  before: "if (error.name === 'AbortError') return;",
  after: 'if (signal.aborted) return;',
  once: true,
  run(file, context) {
    const byName = file
      .match('StringLiteral', { value: 'AbortError' })
      .filter((literal) => comparedWith(literal).some((other) => isFromAbortable(readBehind(other, 'name')?.owner)));
    const byReason = membersNamed(file, 'reason').filter((member) => comparedWith(member).some(isFromAbortable));
    for (const node of [...byName, ...byReason])
      context.report(
        node,
        'info',
        'An aborted request now always rejects with an `SdkError`, never with the reason of the signal. Test `signal.aborted`.',
      );
  },
});

function isFromAbortable(error: Node | undefined): boolean {
  const requests = error ? codeCaughtAs(error).flatMap(requestsIn) : [];
  return requests.some((call) => {
    const { flow } = fileOf(call).project;
    const options = call.arguments.flatMap(sourcesOf).filter(({ kind }) => kind === 'written');
    return flow.member(options, 'signal').length > 0;
  });
}
