import { isTestFile, ownerOf } from '../../kit/packages.js';
import { isScript } from '../../kit/parse.js';
import { defineRule } from '../../kit/rule.js';
import type { SourceFile } from '../../kit/source-file.js';
import { CALLS, type Call, calleeName, is, isMember, receiverOf } from '../../kit/syntax.js';
import { holds, pathsOf } from '../sdk.js';
import { NEW_NAMES } from './register.js';

export const unseenRegistration = defineRule({
  id: 'mcp-v2/unseen-registration',
  title: 'A registration that may be on the server',
  why: "The server is handed to code that is picked at run time, and a function that nothing is seen to call has a call in the form of v1's `tool()`. The two cannot be tied together, so the call is not rewritten.",
  before: "export default (server) => server.tool('now', () => time());",
  after: "export default (server) => server.registerTool('now', {}, () => time());",
  runOnProject(project) {
    const losing = project.files.filter((file) => !project.held.has(file.path) && losesServer(file));
    const owners = new Set(losing.map(({ path }) => ownerOf(project, path)));
    for (const path of owners.size > 0 ? project.tree.paths.filter(isScript) : []) {
      const candidate = owners.has(ownerOf(project, path)) && !isTestFile(path) && !project.held.has(path);
      const file =
        candidate && /\.(tool|prompt|resource)\s*\(/.test(project.tree.read(path) ?? '')
          ? project.file(path)
          : undefined;
      for (const call of file?.find(...CALLS).filter((node) => looksLikeRegistration(file, node)) ?? []) {
        const method = calleeName(call) ?? '';
        file?.followUp(
          call,
          'blocker',
          `If this is called on the MCP server, it now fails: v2 has no \`${method}()\`. Write \`${NEW_NAMES.get(method)}(name, config, callback)\`.`,
        );
      }
    }
  },
});

function losesServer(file: SourceFile): boolean {
  const { flow } = file.project;
  // A constructor function, unlike a class, can get its methods in ways that are not followed.
  const stored = file
    .find('AssignmentExpression')
    .some(
      ({ left, right }) =>
        isMember(left) &&
        is(left.object, 'ThisExpression') &&
        pathsOf(right).includes('McpServer#') &&
        flow.sources(left.object).every(({ kind }) => kind === 'unknown' || kind === 'described'),
    );
  return (
    stored ||
    file
      .find(...CALLS)
      .some(
        ({ callee, arguments: given }) =>
          given.some(
            (node) =>
              is(node, 'Identifier', 'MemberExpression', 'NewExpression') && pathsOf(node).includes('McpServer#'),
          ) && flow.sources(callee).some(({ kind }) => kind === 'unknown'),
      )
  );
}

function looksLikeRegistration(file: SourceFile, call: Call): boolean {
  const receiver = receiverOf(call);
  if (!receiver || !NEW_NAMES.has(calleeName(call) ?? '') || call.arguments.length < 2) return false;
  const { flow } = file.project;
  const untraced = flow.sources(receiver).every(({ kind }) => kind === 'unknown');
  const last = call.arguments.at(-1) ?? call;
  const onThis = isMember(receiver) && is(receiver.object, 'ThisExpression');
  const callsBack =
    flow.functions(last).length > 0 || (onThis && flow.sources(last).every(({ kind }) => kind === 'unknown'));
  return untraced && callsBack && !holds(receiver, 'McpServer');
}
