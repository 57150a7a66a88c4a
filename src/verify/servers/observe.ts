import type { Observation, RunningProgram, WatchedProgram, WireProbe } from '../../../transforms/kit/wire.js';
import { parseLeniently } from '../../packages/json.js';
import type { Sandbox } from '../../sandbox/bubblewrap.js';
import { type Launch, type Program, startProgram } from '../../sandbox/program/program.js';
import type { Side } from '../check.js';
import { jsonRpcProgram } from '../json-rpc.js';

/** `errors` is the program's stderr, and `ending` completes "it …". */
export interface Silence {
  readonly ending: string;
  readonly errors: string;
}

export type Asked<T> = { readonly observation: T; readonly errors: string } | Silence;
export type ProbeResult = Asked<Observation>;

const NOTE = '{"sdkshift":';
const ADDRESS = /\bhttps?:\/\/[\w.:[\]-]+((?:\/[\w.-]*\w)+)/g;
const MOST_PATHS = 8;

export function observe(sandbox: Sandbox, launch: Launch, probe: WireProbe, side: Side): Promise<ProbeResult> {
  return question(sandbox, launch, (program) => probe.observe(program, side));
}

/** Starts a program in the sandbox, lets `ask` question it, and stops it. */
export async function question<T>(
  sandbox: Sandbox,
  launch: Launch,
  ask: (program: WatchedProgram) => Promise<T | undefined>,
): Promise<Asked<T>> {
  const notes: unknown[] = [];
  const { current, ...stdio } = jsonRpcProgram(() => {
    const program = startProgram(sandbox, launch);
    void collectNotes(program, notes);
    return program;
  });
  const fetch: RunningProgram['fetch'] = (path, init) => {
    const url = new URL(path, 'http://localhost');
    const request = new Request(`http://localhost${url.pathname}${url.search}`, init);
    return current().fetch(request, url.port ? Number(url.port) : undefined);
  };
  const printedPaths = (): string[] => {
    const addresses = [...`${current().banner()}\n${current().errors()}`.matchAll(ADDRESS)];
    return [...new Set(addresses.flatMap(([, path]) => path ?? []))].slice(0, MOST_PATHS);
  };
  try {
    const observation = await ask({ ...stdio, fetch, printedPaths, notes: () => notes });
    const errors = current().errors();
    return observation ? { observation, errors } : { ending: current().ending() ?? 'did not answer', errors };
  } catch {
    // The probe reads what an untrusted program sends, and no reply may end the migration.
    return { ending: 'sent a reply that could not be read', errors: current().errors() };
  } finally {
    await current().stop();
  }
}

async function collectNotes(program: Program, notes: unknown[]): Promise<void> {
  // A read ends whenever the program has sat idle for a while.
  while (!program.ending()) {
    await program.read((line) => void (line.startsWith(NOTE) && notes.push(parseLeniently(line).sdkshift)));
  }
}
