import { defineRule } from '../../kit/js/rule.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { compatName } from '../compat/module.js';
import { adapt, instancesOf, usesOfClass } from '../compat/peers.js';
import { keepErrors } from '../errors/kept.js';
import { wordingTests } from '../errors/wording.js';
import { sideOf } from '../imports/homes.js';

export const errorWording = defineRule({
  id: 'mcp-v2/error-wording',
  title: 'Errors keep the words that code or tests look for',
  why: "v1 named its errors `McpError` and began their messages with `MCP error <code>:`. v2 does neither. Where something in the repository looks for those words, errors keep them: your own, the server's refusals and the failures of requests. So no test has to change.",
  before: "throw new McpError(ErrorCode.InvalidParams, 'No such page');",
  after: "throw new PrefixedError(ProtocolErrorCode.InvalidParams, 'No such page');",
  runOnProject(project, context) {
    const tests = wordingTests(project);
    if (tests.length === 0) return;
    if (!keepErrors(context, project)) {
      for (const test of tests)
        context.report(
          test,
          'blocker',
          'Errors are no longer named `McpError`, and their messages do not start with `MCP error <code>:`. Test the class and `code`, or match the text after the prefix.',
        );
      return;
    }
    for (const server of instancesOf(project, 'McpServer')) adapt(context, server, 'keepWording');
    for (const node of usesOfClass(project, 'McpError'))
      context.edit(node, compatName(fileOf(node), sideOf(fileOf(node)), 'PrefixedError'));
  },
});
