import { expectedArgumentsOf } from '../../kit/js/analysis/test-runner.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { type Call, hasSpread, isCall, unwrap } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { predates } from '../releases.js';
import { constructorAssertions } from '../transports/assertions.js';
import { liftsBodyLimit, NODE_HTTP, WEB_HTTP } from '../transports/bodies.js';
import { constructorCalls } from '../transports/constructions.js';
import { addOption, hasOption } from '../transports/options.js';

interface Limit {
  readonly option: string;
  readonly lifted: string;
  readonly message: string;
}

const BUFFER: Limit = {
  option: 'maxBufferSize',
  lifted: 'Infinity',
  message:
    '`maxBufferSize: Infinity` lets in messages of any size, as before. Remove it for the limit of 10 MiB that v2 sets, past which the connection closes.',
};

const BODY: Limit = {
  option: 'maxRequestBodySize',
  // The transport refuses `Infinity`.
  lifted: 'Number.MAX_SAFE_INTEGER',
  message:
    '`maxRequestBodySize` lets in requests of any size, as before. Set it to the most that your callers send, or remove it for the limit of 4 MiB that v2 sets.',
};

export const sizeLimits = defineRule({
  id: 'mcp-v2/size-limits',
  title: 'Large messages still get through',
  why: 'v2 closes a stdio connection at a message over 10 MiB, and answers 413 to an HTTP body over 4 MiB. Where your release of v1 had no such limit, it is lifted. A body that your framework has parsed is not subject to it.',
  before: 'new StdioClientTransport({ command });',
  after: 'new StdioClientTransport({ command, maxBufferSize: Infinity });',
  once: 'per message',
  run(file, context) {
    if (isTestFile(file.path)) return;
    for (const name of predates(file, 'stdioLimit') ? ['StdioClientTransport', 'ReadBuffer'] : [])
      for (const call of constructorCalls(file, name)) lift(context, call, name, BUFFER);

    for (const name of predates(file, 'bodyLimit') ? [WEB_HTTP, NODE_HTTP] : [])
      for (const call of constructorCalls(file, name).filter(liftsBodyLimit)) lift(context, call, name, BODY);
  },
});

function lift(context: RuleContext, call: Call, className: string, { option, lifted, message }: Limit): void {
  const property = `${option}: ${lifted}`;
  if (hasOption(call.arguments[0], option)) return;
  if (hasSpread(call)) {
    context.report(call, 'check', `v2 limits the size of messages. To take any, as before, pass \`${property}\`.`);
    return;
  }
  addOption(context, call, 0, property);
  context.report(call, 'info', message);
  for (const matcher of constructorAssertions(fileOf(call), className)) {
    const expected = expectedArgumentsOf(matcher);
    // A call there is a matcher such as `objectContaining()`, which allows more.
    if (expected[0] && !hasSpread(matcher) && !isCall(unwrap(expected[0])))
      addOption(context, matcher, matcher.arguments.length - expected.length, property);
  }
}
