import { valuesAt } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { callOf, type Node } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { compatName } from '../compat/module.js';
import { callsOn, fallbacksOf, usesOfClass } from '../compat/peers.js';
import { hasBehaviour } from '../releases.js';

export const fallbackHandler = defineRule({
  id: 'mcp-v2/fallback-handler',
  title: 'A declared capability does not hide the fallback handler',
  why: 'A v2 `McpServer` installs its own handlers for each capability that its options declare, so `fallbackRequestHandler` would never see those requests. Up to 1.32.1 it waited for the first registration, and a small subclass still does.',
  before: 'const server = new McpServer(info, { capabilities: { tools: {} } });',
  after: 'const server = new LazyMcpServer(info, { capabilities: { tools: {} } });',
  runOnProject(project, context) {
    if (fallbacksOf(project).length + callsOn(project, ['Server'], 'assertCanSetRequestHandler').length === 0) return;
    for (const node of usesOfClass(project, 'McpServer')) {
      if (mayDeclare(node) && !hasBehaviour(node, 'eagerHandlers'))
        context.edit(node, compatName(fileOf(node), 'server', 'LazyMcpServer'));
    }
  },
});

function mayDeclare(use: Node): boolean {
  const call = callOf(use);
  return (
    !call ||
    ['tools', 'prompts', 'resources'].some((kind) => valuesAt(call.arguments[1], 'capabilities', kind).length > 0)
  );
}
