import { functionsOf, sourcesOf } from '../../kit/js/analysis/origins.js';
import { ownerOf } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { type Call, calleeName, is, isMember, type Node, receiverOf } from '../../kit/js/syntax/nodes.js';
import { isScript } from '../../kit/js/syntax/parse.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { REGISTER_METHODS } from '../handlers/register-methods.js';
import { v1 } from '../sdk.js';

export const unseenRegistration = defineRule({
  id: 'mcp-v2/unseen-registration',
  title: 'A registration that may be on the server',
  why: "The server is handed to code that is picked at run time, and a function that nothing is seen to call has a call in the form of v1's `tool()`. The two cannot be tied together, so the call is not rewritten.",
  before: "export default (server) => server.tool('now', () => time());",
  after: "export default (server) => server.registerTool('now', {}, () => time());",
  runOnProject(project, context) {
    const losing = project.moving.filter(losesServer);
    const owners = new Set(losing.map(({ path }) => ownerOf(project, path)));
    for (const path of owners.size > 0 ? project.tree.paths.filter(isScript) : []) {
      const candidate = owners.has(ownerOf(project, path)) && !isTestFile(path) && !project.held.has(path);
      const file = candidate ? project.file(path) : undefined;
      for (const call of file?.calls.filter(looksLikeRegistration) ?? []) {
        const method = calleeName(call) ?? '';
        context.report(
          call,
          'blocker',
          `If this is called on the MCP server, it now fails: v2 has no \`${method}()\`. Write \`${REGISTER_METHODS.get(method)}(name, config, callback)\`.`,
        );
      }
    }
  },
});

function losesServer(file: SourceFile): boolean {
  // A constructor function, unlike a class, can get its methods in ways that are not followed.
  const stored = file
    .find('AssignmentExpression')
    .some(
      ({ left, right }) =>
        isMember(left) &&
        is(left.object, 'ThisExpression') &&
        v1.mayBe(right, 'McpServer#') &&
        sourcesOf(left.object).every(({ kind }) => kind === 'unknown' || kind === 'described'),
    );
  const isServer = (node: Node): boolean =>
    is(node, 'Identifier', 'MemberExpression', 'NewExpression') && v1.isTracedTo(node, 'McpServer');
  const isUnknown = (callee: Node): boolean => sourcesOf(callee).some(({ kind }) => kind === 'unknown');
  return stored || file.calls.some((call) => isUnknown(call.callee) && call.arguments.some(isServer));
}

function looksLikeRegistration(call: Call): boolean {
  const receiver = receiverOf(call);
  if (!receiver || !REGISTER_METHODS.has(calleeName(call) ?? '') || call.arguments.length < 2) return false;
  const untraced = sourcesOf(receiver).every(({ kind }) => kind === 'unknown');
  const last = call.arguments.at(-1) ?? call;
  const onThis = isMember(receiver) && is(receiver.object, 'ThisExpression');
  const callsBack = functionsOf(last).length > 0 || (onThis && sourcesOf(last).every(({ kind }) => kind === 'unknown'));
  return untraced && callsBack && !v1.holds(receiver, 'McpServer');
}
