import type { WireProbe } from '../kit/wire.js';
import { callsProbe } from '../mcp/calls/probe.js';
import { compareListings, listEverything, listedIn } from '../mcp/wire/listing.js';
import { openSession } from '../mcp/wire/session.js';

const COMPLETIONS = 'capability completions';

/** Lists a server's tools, prompts and resources as a client of the 2025 protocol. */
export const mcpWire: WireProbe = {
  startsServer: /\b(?:\w*(?:Stdio|StreamableHTTP|SSE)ServerTransport|StreamableHTTPTransport)\b/,
  scriptNames: ['mcp'],
  // A file that connects its server would compete with the host for it.
  host: { buildsServer: /^(?!.*\.connect\()(?=.*\bexports?\b).*\bnew (?:Mcp)?Server\(/s, module: '#mcp-host' },
  async observe(program) {
    const session = await openSession(program);
    if (!session) return undefined;
    const seen = await listEverything(session.request, session.greeting, session.path);
    if (!seen.facts.has(COMPLETIONS)) return seen;
    const { mayComplete } = await import('../mcp/wire/completions.js');
    if (await mayComplete(session.request, listedIn(seen))) return seen;
    return { ...seen, facts: new Map([...seen.facts].filter(([key]) => key !== COMPLETIONS)) };
  },
  compare: compareListings,
  calls: callsProbe(),
};
