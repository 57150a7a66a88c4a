import { isEquality } from '../../kit/expressions.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { perProject } from '../../kit/source-file.js';
import { CALLS, type Node, userOf } from '../../kit/syntax.js';
import { isCaughtFromSdk } from '../errors/caught.js';
import { guardsOn } from '../errors/guards.js';
import { readsOf } from '../errors/subjects.js';
import { exportNameOf, pathsOf } from '../sdk.js';
import { guardsOfLocalCodes } from './local-errors.js';

const isTested = (read: Node): boolean => isEquality(userOf(read)) || userOf(read)?.type === 'SwitchStatement';

/** In a client that makes no `McpError` of its own, every one comes from a request, however it got here. */
const onlySdkThrows = perProject((project) => {
  const calls = project.files.filter(({ path }) => !isTestFile(path)).flatMap((file) => file.find(...CALLS));
  const made = calls.flatMap(({ callee }) => pathsOf(callee));
  return made.includes('Client') && !made.some((path) => /^McpError(\.fromError)?$/.test(path));
});

export const errorGuard = defineRule({
  id: 'mcp-v2/error-guard',
  title: 'A test for `McpError` around a request',
  why: '`McpError` also stood for timeouts and closed connections. Its successor, `ProtocolError`, is only what the peer answered; the other two are `SdkError`.',
  before: 'if (error instanceof McpError) return error.message;',
  after: 'if (error instanceof ProtocolError || error instanceof SdkError) return error.message;',
  run(file) {
    if (isTestFile(file.path)) return;
    for (const test of file.match('BinaryExpression', { operator: 'instanceof' })) {
      if (exportNameOf(test.right) !== 'McpError' || !(isCaughtFromSdk(test.left) || onlySdkThrows(file.project)))
        continue;
      if (guardsOfLocalCodes(file.project).some((guard) => guard.test === test)) continue;
      const codes = readsOf(file, 'code').filter(({ owner }) => guardsOn(owner).some((guard) => guard.test === test));
      if (codes.length > 0 && codes.every(({ node }) => isTested(node))) continue;
      file.followUp(
        test,
        'check',
        'This no longer catches timeouts or closed connections, which v2 raises as `SdkError` with a string `code`. Add `|| error instanceof SdkError` if they belong here; that takes in HTTP failures too.',
      );
    }
  },
});
