import { defineRule } from '../../kit/js/rule.js';
import { perProject } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { isCaughtFromSdk } from '../errors/caught.js';
import { keepsErrors } from '../errors/kept.js';
import { guardsOfLocalCodes } from '../errors/local-codes.js';
import { decidesByCode, widenTest } from '../errors/widen.js';
import { v1 } from '../sdk.js';

/** In a client that makes no `McpError` of its own, every one comes from a request, however it got here. */
const onlySdkThrows = perProject((project) => {
  const calls = project.files.filter(({ path }) => !isTestFile(path)).flatMap((file) => file.calls);
  const made = calls.flatMap(({ callee }) => v1.pathsOf(callee));
  return made.includes('Client') && !made.some((path) => /^McpError(\.fromError)?$/.test(path));
});

export const errorGuard = defineRule({
  id: 'mcp-v2/error-guard',
  title: 'A test for `McpError` around a request',
  why: '`McpError` also stood for timeouts and closed connections. Its successor, `ProtocolError`, is only what the peer answered; the other two are `SdkError`. A test that does not go on to pick a code gets a predicate for all three.',
  before: 'if (error instanceof McpError) return error.message;',
  after: 'if (isMcpError(error)) return error.message;',
  run(file, context) {
    if (isTestFile(file.path) || keepsErrors(file.project)) return;
    for (const test of file.match('BinaryExpression', { operator: 'instanceof' })) {
      if (v1.exportNameOf(test.right) !== 'McpError' || !(isCaughtFromSdk(test.left) || onlySdkThrows(file.project)))
        continue;
      if (guardsOfLocalCodes(file.project).some((guard) => guard.test === test)) continue;
      if (!decidesByCode(test, test.left)) widenTest(context, test);
    }
  },
});
