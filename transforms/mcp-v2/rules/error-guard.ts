import { readsOf } from '../../kit/js/analysis/bindings.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { isEquality } from '../../kit/js/syntax/expressions.js';
import { type Node, userOf } from '../../kit/js/syntax/nodes.js';
import { perProject } from '../../kit/js/syntax/source-file.js';
import { isCaughtFromSdk } from '../errors/caught.js';
import { isGuardedBy } from '../errors/guards.js';
import { guardsOfLocalCodes } from '../errors/local-codes.js';
import { v1 } from '../sdk.js';

const isTested = (read: Node): boolean => isEquality(userOf(read)) || userOf(read)?.type === 'SwitchStatement';

/** In a client that makes no `McpError` of its own, every one comes from a request, however it got here. */
const onlySdkThrows = perProject((project) => {
  const calls = project.files.filter(({ path }) => !isTestFile(path)).flatMap((file) => file.calls);
  const made = calls.flatMap(({ callee }) => v1.pathsOf(callee));
  return made.includes('Client') && !made.some((path) => /^McpError(\.fromError)?$/.test(path));
});

export const errorGuard = defineRule({
  id: 'mcp-v2/error-guard',
  title: 'A test for `McpError` around a request',
  why: '`McpError` also stood for timeouts and closed connections. Its successor, `ProtocolError`, is only what the peer answered; the other two are `SdkError`.',
  before: 'if (error instanceof McpError) return error.message;',
  after: 'if (error instanceof ProtocolError || error instanceof SdkError) return error.message;',
  run(file, context) {
    if (isTestFile(file.path)) return;
    for (const test of file.match('BinaryExpression', { operator: 'instanceof' })) {
      if (v1.exportNameOf(test.right) !== 'McpError' || !(isCaughtFromSdk(test.left) || onlySdkThrows(file.project)))
        continue;
      if (guardsOfLocalCodes(file.project).some((guard) => guard.test === test)) continue;
      const codes = readsOf(file, 'code').filter(({ owner }) => isGuardedBy(owner, test));
      if (codes.length > 0 && codes.every(({ node }) => isTested(node))) continue;
      context.report(
        test,
        'check',
        'This no longer catches timeouts or closed connections, which v2 raises as `SdkError` with a string `code`. Add `|| error instanceof SdkError` if they belong here; that takes in HTTP failures too.',
      );
    }
  },
});
