import { defineRule } from '../../kit/rule.js';
import { fileOf } from '../../kit/source-file.js';
import { is, keyOf, type Node, valueAt } from '../../kit/syntax.js';
import { assertType } from '../assertion.js';
import { sharedName } from '../routing.js';
import { constructions, pathsOf } from '../sdk.js';

const IDENTITY = ['name', 'version', 'title', 'description', 'icons', 'websiteUrl'];
const SERVER = ['tools', 'prompts', 'resources', 'logging', 'completions', 'experimental', 'extensions', 'tasks'];
const CLIENT = ['roots', 'sampling', 'elicitation', 'experimental', 'extensions', 'tasks'];
const LISTS = { tools: ['listChanged'], prompts: ['listChanged'], resources: ['listChanged', 'subscribe'] };

export const looseOptions = defineRule({
  id: 'mcp-v2/loose-options',
  title: 'Identities and capabilities with extra keys keep compiling',
  why: "Older v1 types let these objects hold any key; v2's do not. The value is kept as it is and its type asserted, so that what is sent does not change.",
  before: 'new Server(info, { capabilities: { tools: { search } } });',
  after: 'new Server(info, { capabilities: { tools: { search } } as ServerCapabilities });',
  run(file) {
    if (!file.typed) return;
    for (const call of constructions(file, 'McpServer', 'Server', 'Client')) {
      const [identity, options] = call.arguments;
      if (hasOtherKeys(identity, IDENTITY) && identity)
        assertType(identity, sharedName(file, 'Implementation', 'type'));

      const capabilities = valueAt(options, 'capabilities');
      const client = pathsOf(call.callee).includes('Client');
      const loose =
        hasOtherKeys(capabilities, client ? CLIENT : SERVER) ||
        Object.entries(LISTS).some(([key, known]) => holdsOtherKeys(valueAt(capabilities, key), known));
      if (loose && is(capabilities, 'ObjectExpression')) {
        assertType(capabilities, sharedName(file, client ? 'ClientCapabilities' : 'ServerCapabilities', 'type'));
      }
    }
  },
});

function hasOtherKeys(object: Node | undefined, known: readonly string[]): boolean {
  return (
    is(object, 'ObjectExpression') &&
    object.properties.some((item) => !is(item, 'SpreadElement') && !known.includes(keyOf(item) ?? ''))
  );
}

/** These types have only optional keys, so TypeScript also refuses a variable that has none of them. */
function holdsOtherKeys(node: Node | undefined, known: readonly string[]): boolean {
  return (
    node !== undefined &&
    fileOf(node)
      .project.flow.written(node, 'ObjectExpression')
      .some((object) => hasOtherKeys(object, known))
  );
}
