import { defineRule } from '../../kit/rule.js';
import type { SourceFile } from '../../kit/source-file.js';
import { callOf, closest, is, keyOf, type Node, parentOf, stringOf, userOf, within } from '../../kit/syntax.js';
import { bindingOf, functionOf } from '../code/blocks.js';
import { isSdk, readsOf } from '../sdk.js';

const RENUMBERED: Readonly<Record<number, string>> = { 32001: '-32020', 32003: '-32021', 32004: '-32022' };

/** Comparisons of an SDK error's `code` with a number that the revision's drafts used. */
function draftCodes(file: SourceFile): { node: Node; now: string }[] {
  return file.find('NumericLiteral').flatMap((literal) => {
    const [now, node] = [RENUMBERED[literal.value], parentOf(literal)];
    const user = node && userOf(node);
    const compared = is(user, 'BinaryExpression')
      ? [user.left, user.right]
      : is(user, 'SwitchCase')
        ? [closest(user, 'SwitchStatement')?.discriminant]
        : [];
    const scope = functionOf(literal) ?? file.program;
    const aboutSdkErrors = within(scope, 'Identifier').some((name) => isSdk(name, /Error$/));
    return now && node && aboutSdkErrors && compared.some((side) => keyOf(side) === 'code') ? { node, now } : [];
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
  run(file) {
    const say = (nodes: readonly Node[], message: string): void => {
      for (const node of nodes) file.followUp(node, 'check', message);
    };
    const handlers = readsOf(file, /^Server#$/, /^setRequestHandler$/);
    say(
      handlers.filter((node) => stringOf(callOf(node)?.arguments[0])?.startsWith('tasks/')),
      '2026 clients get "method not found" for `tasks/*`, whatever is registered. Offer the work as a tool that returns a handle.',
    );
    say(
      readsOf(file, /^(createMcpHandler\(\)|McpHttpHandler#)$/, /^node$/),
      '`handler.node` is gone. Use `toNodeHandler(handler)` from `@modelcontextprotocol/node`.',
    );
    say(
      readsOf(file, /^Client#\.\w+\(\)$/, /^resultType$/),
      'The SDK takes `resultType` out of results, so this is always undefined. A result that arrives is complete.',
    );
    say(
      readsOf(file, /^(Client#\.(discover|getDiscoverResult)\(\)|DiscoverResult#)$/, /^serverInfo$/),
      'The discovery result has no `serverInfo`. Call `getServerVersion()` on the client.',
    );
    for (const { node, now } of draftCodes(file))
      say([node], `If this is the code from a draft of the 2026 protocol, it is now ${now}.`);
    say(
      relayedCalls(file).slice(0, 1),
      'An error from the other server is passed on as it is. With code -32021 it tells a 2026 caller, by HTTP 400, that the caller lacks a capability: catch that one and report it as your own failure.',
    );
  },
});
