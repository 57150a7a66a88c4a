import { between } from '../../kit/edits.js';
import { readsOf } from '../../kit/js/analysis/bindings.js';
import { isInTest } from '../../kit/js/analysis/origins.js';
import { renameKey } from '../../kit/js/rewrite/expressions.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  calleeName,
  is,
  isMember,
  isWritten,
  keyOf,
  type Node,
  stringOf,
  userOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, membersNamed, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { soleStatement } from '../../kit/js/syntax/statements.js';
import { compatName } from '../compat/module.js';
import { adapt, instancesOf } from '../compat/peers.js';
import { v1 } from '../sdk.js';

const isPrompt = (node: Node): boolean => v1.isTracedTo(node, 'RegisteredPrompt');
const isTool = (node: Node): boolean => v1.isTracedTo(node, 'RegisteredTool');

export const registeredHandler = defineRule({
  id: 'mcp-v2/registered-handler',
  title: 'A handler assigned to a registered tool still runs',
  why: 'v1 read `handler` at each call. v2 keeps the one that was registered, so a guard that is assigned over it would be passed by. Before 1.24 the field was named `callback`. A prompt takes a new callback through `update()`, and is given the field back where code reads it.',
  before: 'tool.handler = guarded(tool.handler);',
  after: 'liveTool(tool).handler = guarded(tool.handler);',
  security: true,
  runOnProject(project, context) {
    const uses = project.moving.flatMap((file) => readsOf(file, 'callback')).filter(({ owner }) => isPrompt(owner));
    const servers = instancesOf(project, 'McpServer');
    const isMadeHere = uses.every(({ node }) => isInTest(node)) ? servers.length > 0 : !servers.every(isInTest);
    if (!isMadeHere || uses.every(({ node }) => isWritten(node))) {
      for (const { node } of uses) updatePrompt(context, node);
      return;
    }
    for (const server of servers) adapt(context, server, 'keepPromptCallbacks');
    for (const { owner } of uses.filter(({ node }) => fileOf(node).typed))
      context.edit(owner, [`${compatName(fileOf(owner), 'server', 'livePrompt')}(`, owner, ')']);
  },
  run(file, context) {
    const written = membersNamed(file, 'handler', 'callback', 'inputSchema').filter(isWritten);
    for (const tool of [...written.map(({ object }) => object), ...patchedIn(file)].filter(isTool))
      context.edit(tool, [`${compatName(file, 'server', 'liveTool')}(`, tool, ')']);
    // `tool.handler ?? tool.callback` is right as it is.
    const knowsBoth = readsOf(file, 'handler').some(({ owner }) => isTool(owner));
    for (const { node, owner } of readsOf(file, 'callback'))
      if (isTool(owner) && (isWritten(node) || !knowsBoth)) renameKey(context, node, 'handler');

    for (const member of membersNamed(file, 'argsSchema'))
      if (isPrompt(member.object) && isWritten(member)) updatePrompt(context, member);
  },
});

/** The objects whose `handler` is replaced by a call: `Object.assign()`, `Reflect.set()`, a spy and the like. */
const patchedIn = (file: SourceFile): Node[] =>
  file.calls.flatMap((call) => {
    const [target, change] = call.arguments;
    const patches = /^(assign|defineProperty|set|spyOn|stub|method)$/.test(calleeName(call) ?? '');
    return target && patches && (stringOf(change) === 'handler' || valueAt(change, 'handler')) ? target : [];
  });

function updatePrompt(context: RuleContext, member: Node): void {
  const file = fileOf(member);
  const key = keyOf(member);
  const assignment = isWritten(member) ? userOf(member) : undefined;
  if (
    isMember(member) &&
    is(assignment, 'AssignmentExpression') &&
    assignment.operator === '=' &&
    soleStatement(assignment)
  ) {
    const { pad } = file.style;
    context.edit(file.at(between(member.object, assignment.right)), `.update({${pad}${key}: `);
    context.edit(assignment.right, [assignment.right, `${pad}})`]);
  } else {
    const message = `v2 does not read a prompt's \`${key}\`, and has no \`callback\` field. Keep your own reference to the callback, and make changes with \`update()\`.`;
    context.report(member, 'blocker', message);
  }
}
