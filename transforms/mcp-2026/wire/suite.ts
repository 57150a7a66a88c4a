import type { ProbeRow, ProbeSuite } from '../../kit/wire.js';
import { listEverything } from '../../mcp/wire/listing.js';
import { httpSession, stdioSession } from '../../mcp/wire/session.js';
import { overHttp, overStdio, REVISION } from './requests.js';
import { describe, offersRevision, PROBES, titleOf } from './table.js';

const outcome = (fault: string | undefined): Pick<ProbeRow, 'status' | 'detail'> =>
  fault === undefined ? { status: 'passed' } : { status: 'failed', detail: fault };

/** Every probe of the table, and then whether a 2025 client is still served. */
export const suite: ProbeSuite = {
  async run(program, url) {
    const ask = url ? overHttp(program, url) : overStdio(program);
    const greeting = await ask('server/discover');
    const speaks = offersRevision(greeting);
    const rows: ProbeRow[] = [];
    for (const probe of PROBES.filter(({ httpOnly }) => url || !httpOnly)) {
      const row = { id: probe.id, title: titleOf(probe, url !== undefined) };
      // A 2025 server refuses everything, and would seem to pass the probes that expect a refusal.
      if (speaks) rows.push({ ...row, ...outcome(await probe.run(ask)) });
      else if (rows.length === 0) rows.push({ ...row, ...outcome(describe(greeting)) });
      else rows.push({ ...row, status: 'skipped', detail: `the server does not speak ${REVISION}` });
    }

    await program.restart();
    const session = url ? await httpSession(program, [url]) : await stdioSession(program);
    if (!session && !speaks) return describe(greeting);
    const listing = session && (await listEverything(session.request, session.greeting));
    const fault = listing ? listing.errors?.[0] : 'initialize was refused';
    return [
      ...rows,
      { id: 'legacy', title: '2025 clients are still served', detail: listing?.summary, ...outcome(fault) },
    ];
  },
  sessionHeader: 'mcp-session-id',
  server: 'an MCP server',
  notAnEndpoint: (answer) =>
    `is not an MCP endpoint: server/discover ${answer}, and initialize failed too. Check the path; it is often /mcp.`,
  allPassed: `The server speaks ${REVISION}, and still serves 2025 clients.`,
  someSkipped: (skipped) =>
    `The server does not speak ${REVISION}, so ${skipped} did not run. To move it: sdkshift migrate --only mcp-v2,mcp-2026`,
};
