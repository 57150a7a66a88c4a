import { isInTest } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { adapt, ownMethodsOf, serversOf } from '../compat/peers.js';
import { isInHandler } from '../errors/caught.js';
import { hasRawCaller } from '../errors/raw-callers.js';
import { escapingCodes, relays } from '../errors/reliance.js';

export const malformedRequest = defineRule({
  id: 'mcp-v2/malformed-request',
  title: 'A malformed request keeps its error code',
  why: 'v1 answered parameters that do not fit a method, or a URI that does not parse, with -32603. v2 answers with -32602. A server keeps the old code where the repository calls it and reads the codes of its errors.',
  before: 'const server = new McpServer(info);',
  after: 'const server = keepMalformedCode(new McpServer(info));',
  runOnProject(project, context) {
    const servers = serversOf(project).filter((server) => !isInTest(server));
    if (servers.length === 0) return;
    // The codes that a proxy reads are those of other servers.
    const readsOwn = relays(project).length === 0 && escapingCodes(project).some((read) => !isInHandler(read));
    if (!readsOwn && !hasRawCaller(project, /32603/)) return;
    for (const server of servers) adapt(context, server, 'keepMalformedCode', ownMethodsOf(project));
  },
});
