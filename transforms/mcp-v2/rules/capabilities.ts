import { valuesAt } from '../../kit/js/analysis/origins.js';
import { appendItems, objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { append, type Call, is, isCall, type Node, receiverOf, valueAt } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { handledMethod } from '../handlers/methods.js';
import { v1 } from '../sdk.js';

const CAPABILITY = /^(tools|prompts|resources|logging|completion)\//;

export const capabilities = defineRule({
  id: 'mcp-v2/capabilities',
  title: 'Capabilities are declared for every handler',
  why: 'Older v1 releases let a server handle a method whose capability it had not declared. v2 throws at start.',
  before: 'new Server(info, { capabilities: { prompts: {} } });',
  after: 'new Server(info, { capabilities: { prompts: {}, completions: {} } });',
  runOnProject(project, context) {
    const files = project.moving;
    const declaredLater = files
      .flatMap((file) => v1.callsTo(file, ['Server'], 'registerCapabilities'))
      .flatMap(serversOf);
    const needs = new Map<Call, string[]>();
    for (const call of files.flatMap((file) => v1.callsTo(file, ['Server'], 'setRequestHandler'))) {
      const name = CAPABILITY.exec(handledMethod(call, v1) ?? '')?.[1]?.replace('completion', 'completions');
      for (const server of serversOf(call)) if (name && !declaredLater.includes(server)) append(needs, server, name);
    }
    for (const [server, names] of needs) declareCapabilities(context, server, [...new Set(names)]);
  },
});

/** The `new Server()` calls whose instance a method is called on. `McpServer` declares what is registered with it. */
function serversOf(call: Call): Call[] {
  const origins = v1.valuesOf(receiverOf(call) ?? call).map(({ origin }) => origin);
  return origins.filter(isCall).filter(({ callee }) => v1.mayBe(callee, 'Server'));
}

function declareCapabilities(context: RuleContext, server: Call, names: readonly string[]): void {
  const file = fileOf(server);
  const { flow } = file.project;
  const options = server.arguments[1];
  const declared = valuesAt(options, 'capabilities');
  if (declared.some(({ kind }) => kind === 'unknown' || kind === 'external')) return;
  const missing = names.filter((name) => flow.member(declared, name).length === 0).map((name) => `${name}: {}`);
  if (missing.length === 0) return;

  const list: Node | undefined = valueAt(options, 'capabilities');
  const property = ['capabilities: ', objectCode(file, missing)];
  if (!options) appendItems(context, server, objectCode(file, [property]));
  else if (is(list, 'ObjectExpression')) appendItems(context, list, ...missing);
  else if (is(options, 'ObjectExpression') && declared.length === 0) appendItems(context, options, property);
  else
    context.report(
      options,
      'blocker',
      `v2 throws at start for a handler whose capability is not declared. Add \`${missing.join(', ')}\` to these capabilities.`,
    );
}
