import { defineRule } from '../../kit/js/rule.js';
import { keyOf } from '../../kit/js/syntax/nodes.js';
import { readsOf } from '../sdk.js';

export const clientIdentity = defineRule({
  id: 'mcp-2026/client-identity',
  title: 'The server relies on the handshake',
  why: 'The 2026 protocol has no `initialize`. Each request carries the capabilities of its client, and may carry its name, in `ctx.mcpReq.envelope`.',
  before: 'const capabilities = server.server.getClientCapabilities();',
  after:
    'const capabilities = ctx.mcpReq.envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities();',
  run(file, context) {
    for (const node of readsOf(file, /^Server#$/, /^(getClientCapabilities|getClientVersion|oninitialized)$/)) {
      const message =
        keyOf(node) === 'oninitialized'
          ? '`oninitialized` never runs for 2026 clients, which have no handshake. Do this work in the factory, or in the handlers that need it.'
          : `\`${keyOf(node)}()\` tells of a handshake, which 2026 clients do not make. In a handler, read \`ctx.mcpReq.envelope\`, where the client's name is optional.`;
      context.report(node, 'check', message);
    }
  },
});
