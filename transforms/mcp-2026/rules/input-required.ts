import { defineRule } from '../../kit/js/rule.js';
import { callOf, is, keyOf, type Node } from '../../kit/js/syntax/nodes.js';
import { constructs, readsOf } from '../sdk.js';

export const inputRequired = defineRule({
  id: 'mcp-2026/input-required',
  title: 'The server sends requests to the client',
  why: 'The 2026 protocol has no requests from server to client. A handler returns `inputRequired()`, and runs again with the answers in `ctx.mcpReq.inputResponses`, which holds the last round only. The SDK serves 2025 clients from the same code, though not over stateless or JSON-only HTTP.',
  before: 'const answer = await ctx.mcpReq.elicitInput(question);',
  after:
    "const answer = acceptedContent(ctx.mcpReq.inputResponses, 'confirm');\nif (!answer) return inputRequired({ inputRequests: { confirm: inputRequired.elicit(question) } });",
  run(file, context) {
    const requests = [
      ...readsOf(file, /^Server#$/, /^(elicitInput|createMessage|listRoots|ping|request)$/),
      ...readsOf(file, /^RequestHandlerExtra#\.mcpReq$/, /^(elicitInput|requestSampling|send)$/),
    ];
    for (const node of requests.filter(isCalled)) {
      const cure =
        keyOf(node) === 'ping'
          ? 'Remove it, or send it to 2025 clients only.'
          : 'Return `inputRequired({ inputRequests })` from a handler, and read the answer from `ctx.mcpReq.inputResponses` when it runs again.';
      context.report(
        node,
        'blocker',
        `\`${keyOf(node)}()\` fails for 2026 clients, which take no requests from the server. ${cure}`,
      );
    }
    for (const node of file.find('NewExpression').filter((call) => constructs(call, /^UrlElicitationRequiredError$/))) {
      context.report(
        node,
        'blocker',
        '`UrlElicitationRequiredError` does not reach 2026 clients. Return `inputRequired()` with an `inputRequired.elicitUrl()` request instead.',
      );
    }
  },
});

/** Code that wraps a method, to log its calls, sends nothing itself. */
const isCalled = (node: Node): boolean => is(node, 'ObjectProperty') || callOf(node) !== undefined;
