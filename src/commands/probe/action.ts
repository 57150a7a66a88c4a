import { listEverything } from '../../../transforms/mcp/wire/listing.js';
import { httpSession, stdioSession } from '../../../transforms/mcp/wire/session.js';
import { overHttp, overStdio, REVISION } from '../../../transforms/mcp-2026/wire/requests.js';
import { describe, offersRevision, PROBES, titleOf } from '../../../transforms/mcp-2026/wire/table.js';
import { printJson, stdoutColors } from '../output.js';
import type { ProbeFlags } from './command.js';
import { openTarget, type Target } from './target.js';
import { type ProbeResult, probeView, type Row } from './view.js';

export async function probe(words: readonly string[], isCommand: boolean, flags: ProbeFlags): Promise<void> {
  const target = openTarget(words, isCommand, flags);
  const probes = await runProbes(target).finally(target.close);
  const result: ProbeResult = {
    transport: target.url ? 'http' : 'stdio',
    passed: probes.every(({ status }) => status === 'passed'),
    probes,
  };
  if (flags.json) printJson(result);
  else process.stdout.write(probeView(result, stdoutColors()));
  if (!result.passed) process.exitCode = 1;
}

async function runProbes(target: Target): Promise<Row[]> {
  const { program, url } = target;
  const ask = url ? overHttp(program, url) : overStdio(program);
  const greeting = await ask('server/discover');
  const speaks = offersRevision(greeting);
  const rows: Row[] = [];
  for (const probe of PROBES.filter(({ httpOnly }) => url || !httpOnly)) {
    const row = { id: probe.id, title: titleOf(probe, url !== undefined) };
    // A 2025 server refuses everything, and would seem to pass the probes that expect a refusal.
    if (speaks) rows.push({ ...row, ...verdict(await probe.run(ask)) });
    else if (rows.length === 0) rows.push({ ...row, ...verdict(describe(greeting)) });
    else rows.push({ ...row, status: 'skipped', detail: `the server does not speak ${REVISION}` });
  }

  await program.restart();
  const session = url ? await httpSession(program, [url]) : await stdioSession(program);
  if (!session && !speaks) throw target.silence(greeting);
  const listing = session && (await listEverything(session.request, session.greeting));
  const fault = listing ? listing.errors?.[0] : 'initialize was refused';
  return [
    ...rows,
    { id: 'legacy', title: '2025 clients are still served', detail: listing?.summary, ...verdict(fault) },
  ];
}

const verdict = (fault: string | undefined): Pick<Row, 'status' | 'detail'> =>
  fault === undefined ? { status: 'passed' } : { status: 'failed', detail: fault };
