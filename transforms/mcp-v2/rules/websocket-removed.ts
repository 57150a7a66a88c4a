import { defineRule } from '../../kit/js/rule.js';
import { removedNamesIn } from '../imports/v1-names.js';

export const websocketRemoved = defineRule({
  id: 'mcp-v2/websocket-removed',
  title: 'The WebSocket transport is gone',
  why: 'v2 has no WebSocket transport, and a v1 transport must not be given to a v2 client. The files that could share one stay on v1.',
  before: 'await client.connect(new WebSocketClientTransport(url));',
  after: 'await client.connect(new StreamableHTTPClientTransport(url));',
  runOnProject(project, context) {
    for (const file of project.files) {
      const use = removedNamesIn(file).find(({ module }) => module === 'client/websocket');
      if (!use) continue;
      project.hold(file.path);
      context.report(
        use.node,
        'blocker',
        'v2 has no WebSocket transport, so this file and those linked to it stay on v1. Use HTTP, stdio or a `Transport` of your own, then run the migration again.',
      );
    }
  },
});
