import { appendItems, objectCode } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf } from '../../kit/source-file.js';
import { append, type Call, is, isCall, type Node, receiverOf, valueAt } from '../../kit/syntax.js';
import { callsTo, sdkValues } from '../sdk.js';
import { handledMethod } from './handler-schema.js';

const CAPABILITY = /^(tools|prompts|resources|logging|completion)\//;

export const capabilities = defineRule({
  id: 'mcp-v2/capabilities',
  title: 'Capabilities are declared for every handler',
  why: 'Older v1 releases let a server handle a method whose capability it had not declared. v2 throws at start.',
  before: 'new Server(info, { capabilities: { prompts: {} } });',
  after: 'new Server(info, { capabilities: { prompts: {}, completions: {} } });',
  runOnProject(project) {
    const files = project.moving;
    const declaredLater = files.flatMap((file) => callsTo(file, ['Server'], 'registerCapabilities')).flatMap(serversOf);
    const needs = new Map<Call, string[]>();
    for (const call of files.flatMap((file) => callsTo(file, ['Server'], 'setRequestHandler'))) {
      const name = CAPABILITY.exec(handledMethod(call) ?? '')?.[1]?.replace('completion', 'completions');
      for (const server of serversOf(call)) if (name && !declaredLater.includes(server)) append(needs, server, name);
    }
    for (const [server, names] of needs) declare(server, [...new Set(names)]);
  },
});

/** The `new Server()` calls whose instance a method is called on. `McpServer` declares what is registered with it. */
function serversOf(call: Call): Call[] {
  const origins = sdkValues(receiverOf(call) ?? call).map(({ origin }) => origin);
  return origins.filter(isCall).filter(({ callee }) => sdkValues(callee).some(({ path }) => path === 'Server'));
}

function declare(server: Call, names: readonly string[]): void {
  const file = fileOf(server);
  const { flow } = file.project;
  const options = server.arguments[1];
  const declared = options ? flow.member(flow.sources(options), 'capabilities') : [];
  if (declared.some(({ kind }) => kind === 'unknown' || kind === 'external')) return;
  const missing = names.filter((name) => flow.member(declared, name).length === 0).map((name) => `${name}: {}`);
  if (missing.length === 0) return;

  const list: Node | undefined = valueAt(options, 'capabilities');
  const property = ['capabilities: ', objectCode(file, missing)];
  if (!options) appendItems(server, objectCode(file, [property]));
  else if (is(list, 'ObjectExpression')) appendItems(list, ...missing);
  else if (is(options, 'ObjectExpression') && declared.length === 0) appendItems(options, property);
  else
    file.followUp(
      options,
      'blocker',
      `v2 throws at start for a handler whose capability is not declared. Add \`${missing.join(', ')}\` to these capabilities.`,
    );
}
