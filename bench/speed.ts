// CPU time and peak memory of `migrate` beside the official codemod, on the same trees. It needs GNU time.
// BENCH_FOLDER adds a small project of your own, and BENCH_RUNS sets how often each is run.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { columns } from '../src/report/plain-text.js';
import { type Files, largeTree, smallTree, toolsInOneFile, workspace, writeTree } from './support/trees.js';

interface Cost {
  readonly seconds: number;
  readonly megabytes: number;
}

interface Most {
  readonly cpu: number;
  readonly memory?: number;
}

const RUNS = Number(process.env.BENCH_RUNS ?? 3);
const OURS = [resolve('dist/cli.js'), 'migrate', '--no-lockfile', '--no-verify', '--json'];
const PEER = [resolve('node_modules/@modelcontextprotocol/codemod/dist/cli.mjs'), 'v1-to-v2'];

/** The cheapest of some runs, each on a fresh copy, children included. */
function measure(command: readonly string[], fill: (dir: string) => void): Cost {
  const costs = Array.from({ length: RUNS }, () => {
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

function compare(name: string, ours: Cost, other: Cost, most: Most): void {
  const [cpu, memory] = [ours.seconds / other.seconds, ours.megabytes / other.megabytes];
  const met = cpu <= most.cpu && memory <= (most.memory ?? memory);
  const cost = ({ seconds, megabytes }: Cost): string => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
  const limits = `CPU ${most.cpu.toPrecision(3)}${most.memory ? `, memory ${most.memory.toPrecision(3)}` : ''}`;
  rows.push([
    name,
    cost(ours),
    cost(other),
    cpu.toPrecision(3),
    memory.toPrecision(3),
    `${limits}: ${met ? 'met' : 'MISSED'}`,
  ]);
  if (!met) process.exitCode = 1;
}

const ofOurs = (files: Files): Cost => measure(OURS, (dir) => writeTree(dir, files));
const ofPeer = (files: Files): Cost => measure(PEER, (dir) => writeTree(dir, files));

const folder = process.env.BENCH_FOLDER;
if (folder) {
  const copy = (dir: string): void => cpSync(folder, dir, { recursive: true });
  compare(basename(folder), measure(OURS, copy), measure(PEER, copy), { cpu: 1 });
}
compare('A small server, against the codemod', ofOurs(smallTree()), ofPeer(smallTree()), { cpu: 1 });
const medium = ofOurs(largeTree(2000, 50));
compare('2,000 files, against the codemod', medium, ofPeer(largeTree(2000, 50)), { cpu: 1 / 12, memory: 1 / 8 });

const linear = { cpu: 12, memory: 12 };
compare('20,000 files, against 2,000', ofOurs(largeTree(20_000, 500)), medium, linear);
compare('2,500 tools in a file, against 250', ofOurs(toolsInOneFile(2500)), ofOurs(toolsInOneFile(250)), linear);
compare('500 workspace members, against 50', ofOurs(workspace(500)), ofOurs(workspace(50)), linear);

console.log(columns(rows).join('\n'));
