import { defineRule } from '../../kit/js/rule.js';
import {
  calleeName,
  callOf,
  is,
  isCall,
  isNamed,
  keyOf,
  type Member,
  memberOn,
  userOf,
} from '../../kit/js/syntax/nodes.js';
import { membersNamed } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { PROTOCOLS, v1 } from '../sdk.js';

/** v1 starts none of its own with two underscores, so such a name is one that the repository has added. */
const PRIVATE = /^_[a-z]|^(validateTool(Input|Output)|executeToolHandler)$/;
/** These hold in v2 what they held in v1. */
const UNCHANGED =
  /^_((server|client)(Info|Capabilities|Version)|capabilities|instructions|options|transport|registeredResource(Template)?s)$/;
/** These have the same keys, whatever has become of their values. */
const TABLES = /^_(registered(Tool|Prompt)s|(request|notification)Handlers)$/;
/** v2 keeps these, and `fake-internals` mends what a test does with them. */
const KEPT = /^_(requestHandlers|registeredTools)$/;

export const privateMembers = defineRule({
  id: 'mcp-v2/private-members',
  title: "A use of the SDK's private members",
  why: 'Private members are no part of the API. v2 keeps some of the names with other contents: stored handlers take the v2 context, and registered tools hold whole schemas.',
  before: "server._requestHandlers.get('tools/call')(request, extra);",
  after: "await client.callTool({ name: 'add' });",
  run(file, context) {
    const listing = membersNamed(file, 'keys', 'getOwnPropertyNames')
      .filter(({ object }) => isNamed(object, 'Object'))
      .flatMap((callee) => callOf(callee)?.arguments[0] ?? [])
      .find((node) => v1.isTracedTo(node, 'McpServer', ...PROTOCOLS));
    if (listing)
      context.report(
        listing,
        'check',
        "This lists the SDK's private fields, and v2 has others. Check what reads the list.",
      );
    const member = file.members
      .filter((node) => PRIVATE.test(keyOf(node) ?? '') && !UNCHANGED.test(keyOf(node) ?? '') && !readsOnlyKeys(node))
      .filter((node) => !(isTestFile(file.path) && KEPT.test(keyOf(node) ?? '')))
      .find((node) => v1.isTracedTo(node.object, 'McpServer', ...PROTOCOLS) && v1.pathsOf(node).length > 0);
    if (member)
      context.report(
        member.property,
        'check',
        `\`${keyOf(member)}\` is private to the SDK, and v2 may hold something else there. Check this file's uses of private members against v2.`,
      );
  },
});

function readsOnlyKeys(table: Member): boolean {
  const orDefault = userOf(table);
  const value = is(orDefault, 'LogicalExpression') ? orDefault : table;
  const [user, entry] = [userOf(value), memberOn(value)];
  const usesKeys =
    (isCall(user) && calleeName(user) === 'keys') ||
    (is(user, 'BinaryExpression') && user.operator === 'in') ||
    (entry !== undefined &&
      (/^(has|keys|size|delete)$/.test(keyOf(entry) ?? '') || is(userOf(entry), 'UnaryExpression')));
  return usesKeys && TABLES.test(keyOf(table) ?? '');
}
