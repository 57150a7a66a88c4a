import { defineRule } from '../../kit/js/rule.js';
import { removedImportsIn } from '../finders/sdk-exports.js';

export const jsonrpcTypes = defineRule({
  id: 'a2a-v1/jsonrpc-types',
  title: 'JSON-RPC envelope types are gone',
  why: '1.x exports no types for JSON-RPC requests, responses or errors. `SendMessageRequest`, `SendMessageResponse`, `GetTaskRequest`, `CancelTaskRequest` and the push config requests still exist, but name the payload rather than the envelope. The types that say nothing of the payload become helper types; the others need a person.',
  before: "import type { GetTaskRequest } from '@a2a-js/sdk';",
  after: "interface GetTaskCall { jsonrpc: '2.0'; id: number; method: 'tasks/get'; params: { id: string } }",
  run(file, context) {
    for (const { name, node, isTransport, unused } of removedImportsIn(file))
      if (!isTransport && !unused)
        context.report(
          node,
          'blocker',
          `\`${name}\` is gone in 1.x, or names a payload rather than a JSON-RPC envelope. Declare the wire shape yourself, and if it is 0.3 JSON, undo any rewritten reads of its payload.`,
        );
  },
});
