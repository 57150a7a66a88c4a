import { defineRule } from '../../kit/js/rule.js';
import { closest, is, keyOf, type Node, parentOf, userOf, within } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import { isSdk, readsOf, requestHandlersIn } from '../sdk.js';

const RENUMBERED: Readonly<Record<number, string>> = { 32001: '-32020', 32003: '-32021', 32004: '-32022' };

function comparedWith(node: Node): (Node | undefined)[] {
  const user = userOf(node);
  if (is(user, 'BinaryExpression')) return [user.left, user.right];
  return is(user, 'SwitchCase') ? [closest(user, 'SwitchStatement')?.discriminant] : [];
}

/** Comparisons of an SDK error's `code` with a number that the revision's drafts used. */
function draftCodes(file: SourceFile): { node: Node; now: string }[] {
  return file.find('NumericLiteral').flatMap((literal) => {
    const [now, node] = [RENUMBERED[literal.value], parentOf(literal)];
    if (!now || !node || !comparedWith(node).some((side) => keyOf(side) === 'code')) return [];
    const scope = functionOf(literal) ?? file.program;
    return within(scope, 'Identifier').some((name) => isSdk(name, /Error$/)) ? { node, now } : [];
  });
}

/** Calls on a client, inside a server's handler, whose errors are not caught. */
function relayedCalls(file: SourceFile): Node[] {
  const { facts } = file.project.flow;
  return readsOf(file, /^Client#$/, /^(callTool|getPrompt|readResource|request)$/).filter((member) => {
    const fn = functionOf(member);
    const guard = closest(member, 'TryStatement');
    const caught = guard?.handler && functionOf(guard) === fn ? guard.handler : undefined;
    const rethrows =
      !caught ||
      within(caught, 'ThrowStatement').some(({ argument }) => caught.param && bindingOf(argument) === caught.param);
    return (
      rethrows &&
      fn !== undefined &&
      facts.callersOf(fn).some(({ handoff }) => handoff?.target.path === 'Server#.setRequestHandler')
    );
  });
}

export const removedApi = defineRule({
  id: 'mcp-2026/removed-api',
  title: 'Something is gone or changed in the final revision',
  why: "The 2026 protocol has no `tasks/*` methods, and gives -32021 a meaning of its own. The SDK's alphas had `handler.node`, a visible `resultType`, `serverInfo` in the discovery result, and the codes -32001, -32003 and -32004.",
  before: 'app.post(path, handler.node);',
  after: 'app.post(path, toNodeHandler(handler));',
  run(file, context) {
    const report = (nodes: readonly Node[], message: string): void => {
      for (const node of nodes) context.report(node, 'check', message);
    };
    report(
      requestHandlersIn(file, /^tasks\//),
      '2026 clients get "method not found" for `tasks/*`, whatever is registered. Offer the work as a tool that returns a handle.',
    );
    report(
      readsOf(file, /^(createMcpHandler\(\)|McpHttpHandler#)$/, /^node$/),
      '`handler.node` is gone. Use `toNodeHandler(handler)` from `@modelcontextprotocol/node`.',
    );
    report(
      readsOf(file, /^Client#\.\w+\(\)$/, /^resultType$/),
      'The SDK takes `resultType` out of results, so this is always undefined. A result that arrives is complete.',
    );
    report(
      readsOf(file, /^(Client#\.(discover|getDiscoverResult)\(\)|DiscoverResult#)$/, /^serverInfo$/),
      'The discovery result has no `serverInfo`. Call `getServerVersion()` on the client.',
    );
    for (const { node, now } of draftCodes(file))
      report([node], `If this is the code from a draft of the 2026 protocol, it is now ${now}.`);
    report(
      relayedCalls(file).slice(0, 1),
      'An error from the other server is passed on as it is. With code -32021 it tells a 2026 caller, by HTTP 400, that the caller lacks a capability: catch that one and report it as your own failure.',
    );
  },
});
