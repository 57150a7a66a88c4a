import type { Observation, RunningProgram, WireProbe } from '../../kit/wire.js';
import { callsProbe } from '../../mcp/calls/probe.js';
import { fields } from '../../mcp/wire/json.js';
import { compareListings, listEverything } from '../../mcp/wire/listing.js';
import { openSession } from '../../mcp/wire/session.js';
import { overHttp, overStdio, REVISION, requesterOf } from './requests.js';
import { describe, offersRevision, PROBES, titleOf } from './table.js';

/** 2025 clients must see what they saw before. After the migration, 2026 clients must see the same, and every probe must hold. */
export const wire: WireProbe = {
  startsServer: /\b(?:\w*(?:Stdio|StreamableHTTP)ServerTransport|serveStdio|createMcpHandler)\b/,
  scriptNames: ['mcp'],
  async observe(program, side) {
    const session = await openSession(program);
    const old = session && (await listEverything(session.request, session.greeting, session.path));
    if (!session || !old || side === 'before') return old;
    const faults = await faultsOf(program, session.path, old);
    return { ...old, faults, summary: faults.length > 0 ? old.summary : `${old.summary}, on ${REVISION} too` };
  },
  compare: compareListings,
  calls: callsProbe({
    name: `a ${REVISION} client`,
    async connect(program, { path, tool }) {
      const ask = path === undefined ? overStdio(program) : overHttp(program, path, tool);
      return offersRevision(await ask('server/discover')) ? requesterOf(ask) : undefined;
    },
  }),
};

async function faultsOf(program: RunningProgram, path: string | undefined, old: Observation): Promise<string[]> {
  const http = path !== undefined;
  // The first message fixes the protocol of a stdio connection.
  if (!http) await program.restart();
  const ask = http ? overHttp(program, path) : overStdio(program);
  const greeting = await ask('server/discover');
  if (!offersRevision(greeting))
    return [`This server does not speak ${REVISION} yet: \`server/discover\` ${describe(greeting)}.`];

  const { facts } = await listEverything(requesterOf(ask), fields(greeting.reply?.result));
  const listed = [...old.facts.keys()].filter((key) => /^(tool|prompt|resource|template) (?!.*: )/.test(key));
  const faults = listed.filter((key) => !facts.has(key)).map((key) => `A ${REVISION} client does not see the ${key}.`);
  for (const probe of PROBES.filter(({ httpOnly, routing }) => !routing && (http || !httpOnly))) {
    const fault = await probe.run(ask);
    if (fault) faults.push(`The probe "${titleOf(probe, http)}" ${fault}.`);
  }
  return faults;
}
