// CPU time and peak memory of `migrate` beside the official codemod, on the same trees. It needs GNU time.
// BENCH_FOLDER adds a small project of your own.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { columns } from '../src/report/plain-text.js';
import { largeTree, smallTree, writeTree } from './support/trees.js';

interface Cost {
  readonly seconds: number;
  readonly megabytes: number;
}

interface Most {
  readonly cpu: number;
  readonly memory?: number;
}

const OURS = [resolve('dist/cli.js'), 'migrate', '--no-lockfile', '--no-verify', '--json'];
const PEER = [resolve('node_modules/@modelcontextprotocol/codemod/dist/cli.mjs'), 'v1-to-v2'];

/** The cheapest of some runs, each on a fresh copy, children included. */
function measure(command: readonly string[], fill: (dir: string) => void, runs: number): Cost {
  const costs = Array.from({ length: runs }, () => {
    const scratch = mkdtempSync(join(tmpdir(), 'bench-speed-'));
    const [dir, usage] = [join(scratch, 'tree'), join(scratch, 'usage')];
    fill(dir);
    execFileSync('time', ['-o', usage, '-f', '%U %S %M', process.execPath, ...command, dir], {
      env: { PATH: process.env.PATH },
      stdio: 'ignore',
    });
    if (readFileSync(join(dir, 'package.json'), 'utf8').includes('@modelcontextprotocol/sdk'))
      throw new Error(`${command[0]} did not migrate ${dir}`);
    const [user = 0, system = 0, kilobytes = 0] = readFileSync(usage, 'utf8').split(' ').map(Number);
    rmSync(scratch, { recursive: true });
    return { seconds: user + system, megabytes: kilobytes / 1024 };
  });
  return {
    seconds: Math.min(...costs.map(({ seconds }) => seconds)),
    megabytes: Math.min(...costs.map(({ megabytes }) => megabytes)),
  };
}

const rows = [['Tree', 'sdkshift', 'Against', 'CPU ratio', 'Memory ratio', 'Target']];

function compare(name: string, ours: Cost, other: Cost, most?: Most): void {
  const [cpu, memory] = [ours.seconds / other.seconds, ours.megabytes / other.megabytes];
  const met = !most || (cpu <= most.cpu && memory <= (most.memory ?? memory));
  const cost = ({ seconds, megabytes }: Cost): string => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
  const target = !most
    ? 'none'
    : `CPU ${most.cpu}${most.memory ? `, memory ${most.memory.toFixed(2)}` : ''}: ${met ? 'met' : 'MISSED'}`;
  rows.push([name, cost(ours), cost(other), cpu.toFixed(3), memory.toFixed(2), target]);
  if (!met) process.exitCode = 1;
}

function besidePeer(name: string, fill: (dir: string) => void, most?: Most, peerRuns = 5): Cost {
  const ours = measure(OURS, fill, 5);
  compare(name, ours, measure(PEER, fill, peerRuns), most);
  return ours;
}

const folder = process.env.BENCH_FOLDER;
if (folder) besidePeer(basename(folder), (dir) => cpSync(folder, dir, { recursive: true }), { cpu: 1 });
besidePeer('small, no checker', (dir) => writeTree(dir, smallTree(false)), { cpu: 1 });
besidePeer('small, with the checker', (dir) => writeTree(dir, smallTree(true)));
const medium = besidePeer(
  '2,000 files, 50 using the SDK',
  (dir) => writeTree(dir, largeTree(2000, 50)),
  { cpu: 1 / 8, memory: 1 / 3 },
  2,
);
const large = measure(OURS, (dir) => writeTree(dir, largeTree(20_000, 500)), 2);
compare('20,000 and 500, against ours on 2,000', large, medium, { cpu: 12 });

console.log(['`migrate` beside @modelcontextprotocol/codemod', ...columns(rows)].join('\n'));
