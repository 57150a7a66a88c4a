import type { WireProbe } from '../kit/wire.js';
import { callsProbe } from '../mcp/calls/probe.js';
import { compareListings, listEverything } from '../mcp/wire/listing.js';
import { openSession } from '../mcp/wire/session.js';

/** Lists a server's tools, prompts and resources as a client of the 2025 protocol. */
export const mcpWire: WireProbe = {
  startsServer: /\b(?:\w*(?:Stdio|StreamableHTTP|SSE)ServerTransport|StreamableHTTPTransport)\b/,
  scriptNames: ['mcp'],
  // A file that connects its server would compete with the host for it.
  host: { buildsServer: /^(?!.*\.connect\()(?=.*\bexports?\b).*\bnew (?:Mcp)?Server\(/s, module: '#mcp-host' },
  async observe(program) {
    const session = await openSession(program);
    return session && listEverything(session.request, session.greeting, session.path);
  },
  compare: compareListings,
  calls: callsProbe(),
};
