import { definePhpRule } from '../../kit/php/rule.js';
import { shortName } from '../../kit/php/syntax/names.js';

const NO_BATCHES = 'The protocol no longer has batches: send the messages one by one.';
const SERVE_HTTP = 'Serve Streamable HTTP with `HttpServerRunner`.';
const REMOVED = {
  'Mcp\\Client\\Transport\\SseTransport': 'Give `Client::connect()` the URL, which uses Streamable HTTP.',
  'Mcp\\Server\\Transport\\SseServerTransport': SERVE_HTTP,
  'Mcp\\Server\\Transport\\WebSocketServerTransport': SERVE_HTTP,
  'Mcp\\Shared\\MemoryTransport': 'Connect the two sides with a pair of `MemoryStream` objects.',
  'Mcp\\Types\\JSONRPCBatchRequest': NO_BATCHES,
  'Mcp\\Types\\JSONRPCBatchResponse': NO_BATCHES,
};

export const removedClass = definePhpRule({
  id: 'mcp-php-v2/removed-class',
  title: 'A class of an early 1.x release is gone',
  why: 'These classes were dropped in the course of 1.x, so a project that was locked to an early release meets their loss with this upgrade.',
  before: '$transport = new SseTransport($url);',
  after: '$session = (new Client())->connect($url);',
  runsIn: 'both',
  runOnProject(project, context) {
    for (const [name, instead] of Object.entries(REMOVED)) {
      for (const reference of project.references(name))
        context.report(reference, 'blocker', `v2 has no \`${shortName(name)}\`. ${instead}`);
    }
  },
});
