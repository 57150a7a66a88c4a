import { defineRule } from '../../kit/rule.js';
import { keyOf, MEMBERS } from '../../kit/syntax.js';
import { PROTOCOLS, pathsOf } from '../sdk.js';

const OWNERS = ['McpServer', ...PROTOCOLS].map((name) => `${name}#`);

const PRIVATE = /^_|^(validateTool(Input|Output)|executeToolHandler|createToolError|set\w+RequestHandlers?)$/;

export const privateMembers = defineRule({
  id: 'mcp-v2/private-members',
  title: "A use of the SDK's private members",
  why: 'Private members are no part of the API. v2 keeps some of the names with other contents: stored handlers take the v2 context, and registered tools hold whole schemas.',
  before: "server._requestHandlers.get('tools/call')(request, extra);",
  after: "await client.callTool({ name: 'add' });",
  run(file) {
    const member = file
      .find(...MEMBERS)
      .find(
        (node) =>
          PRIVATE.test(keyOf(node) ?? '') &&
          pathsOf(node.object).some((path) => OWNERS.includes(path)) &&
          pathsOf(node).length > 0,
      );
    if (member)
      file.followUp(
        member.property,
        'check',
        `\`${keyOf(member)}\` is private to the SDK, and v2 may hold something else there. Check this file's uses of private members against v2.`,
      );
  },
});
