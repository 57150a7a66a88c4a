import { objectsOf } from '../../kit/js/analysis/origins.js';
import { assertType } from '../../kit/js/rewrite/expressions.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, keysOf, type Node, valueAt } from '../../kit/js/syntax/nodes.js';
import { handlerCallsIn } from '../frameworks/mcp-handler.js';
import { sharedName } from '../imports/homes.js';
import { v1 } from '../sdk.js';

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
  run(file, context) {
    if (!file.typed) return;
    // mcp-handler takes a server's options in the same place.
    for (const call of [...v1.constructions(file, 'McpServer', 'Server', 'Client'), ...handlerCallsIn(file)]) {
      const [identity, options] = call.arguments;
      if (hasOtherKeys(identity, IDENTITY) && identity)
        assertType(context, identity, sharedName(file, 'Implementation', 'type'));

      const capabilities = valueAt(options, 'capabilities');
      const client = v1.mayBe(call.callee, 'Client');
      // The types of the lists have only optional keys, so TypeScript also refuses a variable that has none of them.
      const loose =
        hasOtherKeys(capabilities, client ? CLIENT : SERVER) ||
        Object.entries(LISTS).some(([key, known]) =>
          objectsOf(valueAt(capabilities, key)).some((list) => hasOtherKeys(list, known)),
        );
      const type = client ? 'ClientCapabilities' : 'ServerCapabilities';
      if (loose && is(capabilities, 'ObjectExpression'))
        assertType(context, capabilities, sharedName(file, type, 'type'));
    }
  },
});

const hasOtherKeys = (object: Node | undefined, known: readonly string[]): boolean =>
  keysOf(object).some((key) => !known.includes(key));
