import { definePhpRule } from '../../kit/php/rule.js';
import { CLIENT } from '../sdk.js';

const CHANGE =
  "`connect()` now sends `server/discover` first and falls back to `initialize`. `protocolMode: 'legacy'` skips that request.";

export const discoverProbe = definePhpRule({
  id: 'mcp-php-v2/discover-probe',
  title: '`connect()` asks which protocol the server speaks',
  once: 'per message',
  why: `${CHANGE} That matters only for a server that mishandles an unknown first request, or a test that counts requests.`,
  before: '$client->connect($url);',
  after: "$client->connect($url, protocolMode: 'legacy');",
  runOnProject(project, context) {
    for (const call of project.calls(CLIENT, 'connect')) {
      // An override that builds its own session never gets to the SDK's `connect()`; one that does is found itself.
      if (project.calleesOf(call).length === 0) context.report(call, 'info', CHANGE);
    }
  },
});
