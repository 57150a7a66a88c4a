import { definePhpRule } from '../../kit/php/rule.js';
import { field, literalText, nameOf, valueFor } from '../../kit/php/syntax/nodes.js';
import { CLIENT, CLIENT_SESSION } from '../sdk.js';

const DROPPED = ['sendPing', 'setLoggingLevel', 'subscribeResource', 'unsubscribeResource'];

export const removedMethod = definePhpRule({
  id: 'mcp-php-v2/removed-method',
  title: 'Protocol 2026-07-28 dropped this request',
  why: "A v2 client speaks 2026-07-28 to a server that can, and that revision has no ping, log level or resource subscription request. The call works today and fails with -32601 on the day the server upgrades. `protocolMode: 'legacy'` keeps the connection on the older protocol.",
  before: '$session = $client->connect($url);\n$session->sendPing();',
  after: "$session = $client->connect($url, protocolMode: 'legacy');\n$session->sendPing();",
  runsIn: 'both',
  runOnProject(project, context) {
    const connections = project.calls(CLIENT, 'connect');
    const legacy = connections.filter((call) => literalText(valueFor(call, 'protocolMode', 4)) === 'legacy');
    for (const call of project.calls(CLIENT_SESSION, ...DROPPED)) {
      const known = project.origins(field(call, 'object')).filter((origin) => connections.includes(origin));
      const candidates = known.length > 0 ? known : connections;
      if (candidates.length > 0 && candidates.every((connection) => legacy.includes(connection))) continue;
      context.report(
        call,
        'check',
        `\`${nameOf(call)}()\` fails with -32601 once the server speaks protocol 2026-07-28. Do without it, or connect with \`protocolMode: 'legacy'\`.`,
      );
    }
  },
});
