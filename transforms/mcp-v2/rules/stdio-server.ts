import type { Code } from '../../kit/edits.js';
import { containingIn, expectedArgumentsOf } from '../../kit/js/analysis/test-runner.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { type Call, hasSpread } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { predates } from '../releases.js';
import { constructorAssertions } from '../transports/assertions.js';
import { constructorCalls } from '../transports/constructions.js';
import { addArguments, addOption, hasOption } from '../transports/options.js';
import { endlessInput, processAt } from '../transports/stdin.js';

const TRANSPORT = 'StdioServerTransport';
const NO_LIMIT = 'maxBufferSize: Infinity';

export const stdioServer = defineRule({
  id: 'mcp-v2/stdio-server',
  title: 'A stdio server answers all that it was sent',
  why: 'v2 closes the transport when stdin ends and drops the answers that are not yet sent, which breaks `cat requests | server`. It is given an input that does not end, and the process exits as before, when its work is done. Coming from a release before 1.30, the new limit of 10 MiB on a message is lifted too.',
  before: 'new StdioServerTransport();',
  after: 'new StdioServerTransport(process.stdin.pipe(new PassThrough(), { end: false }));',
  once: 'per message',
  run(file, context) {
    if (isTestFile(file.path)) return;
    for (const call of constructorCalls(file, TRANSPORT)) {
      if (hasSpread(call)) {
        const message =
          'This transport now closes when stdin ends, dropping unsent answers, and at a message over 10 MiB. If callers do either, give it an input that does not end and a `maxBufferSize`.';
        context.report(call, 'check', message);
        continue;
      }
      const unlimited = predates(file, 'stdioLimit') && !hasOption(call.arguments[2], 'maxBufferSize');
      setArguments(context, call, 0, endlessInput(context, call), unlimited);
      for (const matcher of constructorAssertions(file, TRANSPORT).filter((found) => !hasSpread(found))) {
        const anyStream = containingIn(fileOf(matcher)).replace(/\w+$/, 'anything()');
        const skipped = matcher.arguments.length - expectedArgumentsOf(matcher).length;
        setArguments(context, matcher, skipped, anyStream, unlimited);
      }
      if (unlimited)
        context.report(
          call,
          'info',
          '`maxBufferSize: Infinity` lets in messages of any size, as before. Remove it for the limit of 10 MiB that v2 sets, past which the connection closes.',
        );
    }
  },
});

/** The transport's arguments start at `first`. */
function setArguments(context: RuleContext, call: Call, first: number, input: Code, unlimited: boolean): void {
  const given = call.arguments.slice(first);
  const wanted = unlimited ? [input, `${processAt(call)}.stdout`, objectCode(fileOf(call), [NO_LIMIT])] : [input];
  if (given[0]) context.edit(given[0], input);
  if (given.length < wanted.length) addArguments(context, call, wanted.slice(given.length));
  else if (unlimited) addOption(context, call, first + 2, NO_LIMIT);
}
