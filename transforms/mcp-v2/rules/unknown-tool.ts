import { readsOf } from '../../kit/js/analysis/bindings.js';
import { valuesAt } from '../../kit/js/analysis/origins.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { type Call, calleeName, isCall, keyOf, type NodeOf, parentOf, userOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { isHandled, requestsIn } from '../errors/caught.js';
import { v1 } from '../sdk.js';

const MADE_UP = /unknown|non.?exist|no.?such|not.?(found|exist|a.?(real|tool))|does.?not|disabled/i;

export const unknownTool = defineRule({
  id: 'mcp-v2/unknown-tool',
  title: 'Calling an unknown tool rejects',
  why: "A v1 `McpServer` answered a call of an unknown or disabled tool with a result whose `isError` was set. A v2 one answers with error -32602, so the client's `callTool()` rejects.",
  before: 'const result = await client.callTool({ name });\nif (result.isError) report(result);',
  after: 'const result = await client.callTool({ name }).catch(asFailedResult);\nif (result.isError) report(result);',
  run(file, context) {
    if (isTestFile(file.path)) {
      for (const name of file.find('StringLiteral').filter(testsUnknownTool))
        context.report(
          name,
          'check',
          'A v2 `McpServer` rejects an unknown or disabled tool with -32602. Expect a rejection here, not `isError`.',
        );
      return;
    }
    const inspected = readsOf(file, 'isError').flatMap(({ owner }) => v1.valuesOf(owner).map(({ origin }) => origin));
    const isComputed = ({ arguments: [params] }: Call): boolean =>
      valuesAt(params, 'name').some(({ kind }) => kind !== 'written');
    const call = v1
      .callsTo(file, ['Client'], 'callTool')
      .find((found) => inspected.includes(found) && isComputed(found) && !isCaught(found));
    if (call)
      context.report(
        call,
        'check',
        'With a v2 server, an unknown or disabled tool makes this reject with -32602, where v1 set `isError`. Catch that if the name can be wrong.',
      );
  },
});

/** A made-up name that a test calls as a tool, directly or through a helper, and then looks at `isError`. */
function testsUnknownTool(literal: NodeOf<'StringLiteral'>): boolean {
  const user = MADE_UP.test(literal.value) && !literal.value.includes(' ') ? userOf(literal) : undefined;
  const bareName = /tool/i.test(literal.value) ? literal : undefined;
  const argument = user && keyOf(user) === 'name' ? parentOf(user) : bareName;
  const [call, test] = [user && argument && userOf(argument), functionOf(literal)];
  if (!isCall(call) || !test || !fileOf(test).textOf(test).includes('isError')) return false;
  return (
    !isHandled(call) && requestsIn(call).some((request) => calleeName(request) === 'callTool' && !isHandled(request))
  );
}

function isCaught(call: Call): boolean {
  const fn = functionOf(call);
  const callers = fn ? fileOf(call).project.flow.facts.callersOf(fn) : [];
  return isHandled(call) || (callers.length > 0 && callers.every(({ site }) => isHandled(site)));
}
