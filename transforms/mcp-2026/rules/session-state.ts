import { defineRule } from '../../kit/js/rule.js';
import { rootOf } from '../../kit/js/syntax/chains.js';
import { isLogged } from '../../kit/js/syntax/expressions.js';
import { is, type Node, userOf } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { bindingOf, variableOf } from '../../kit/js/syntax/variables.js';
import { mayServeHttp } from '../entries/find.js';
import { entryPlansOf } from '../entries/plans.js';
import { namesSessionHeader } from '../http/sessions.js';
import { isSdk, readsOf } from '../sdk.js';

const CURE =
  'Return a handle that the client passes back as an argument, or carry the state in a signed `requestState`.';

function isOnlyLogged(node: Node): boolean {
  const user = userOf(node);
  if (is(user, 'LogicalExpression') && !isLogged(node)) return isOnlyLogged(user);
  const id = bindingOf(is(node, 'ObjectProperty') ? node.value : variableOf(user));
  return id ? referencesTo(id).every(isLogged) : isLogged(node);
}

export const sessionState = defineRule({
  id: 'mcp-2026/session-state',
  title: 'State is kept by session',
  why: 'A 2026 request has no session. `ctx.sessionId` is undefined, so all callers would share one entry of a map that is keyed on it, and variables in the factory start afresh on each request. `requestState` is readable by the client and untrusted: sign it with `createRequestStateCodec()` and check it with `requestState.verify`.',
  before: 'async ({ item }, ctx) => carts.get(ctx.sessionId).add(item)',
  after: 'async ({ cartId, item }) => carts.get(cartId).add(item)',
  runOnProject(project, context) {
    for (const { factory, lifetime } of entryPlansOf(project).forks) {
      for (const node of lifetime === 'session' ? (factory.effects?.state ?? []) : [])
        context.report(
          node,
          'blocker',
          `This lives as long as one server, which is a session for 2025 clients but a single request for 2026 clients. ${CURE}`,
        );
    }
  },
  run(file, context) {
    const headers = file
      .find('CallExpression', 'OptionalCallExpression')
      .filter((call) => call.arguments.some(namesSessionHeader) && isSdk(rootOf(call), /^RequestHandlerExtra#/));
    for (const node of [...readsOf(file, /^RequestHandlerExtra#$/, /^sessionId$/), ...headers]) {
      if (isOnlyLogged(node) || !mayServeHttp(node)) continue;
      context.report(
        node,
        'blocker',
        `2026 requests have no session id, so their callers cannot be told apart by it. ${CURE}`,
      );
    }
  },
});
