// What `--help` and a scan of a small folder cost beside a bare start of Node.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { columns } from '../src/report/plain-text.js';
import { type Files, writeTree } from './support/trees.js';

const rounds = Number(process.env.BENCH_RUNS ?? 30);
const target = 3;

function folderWith(files: Files): string {
  const dir = mkdtempSync(join(scratch, 'folder-'));
  const sources = Array.from({ length: 20 }, (_, index) => [`file-${index}.ts`, 'export {};\n']);
  const manifest = '{ "dependencies": { "@modelcontextprotocol/sdk": "^1.20.0" } }\n';
  writeTree(dir, { 'package.json': manifest, ...Object.fromEntries(sources), ...files });
  spawnSync('git', ['init', '-q', dir]);
  return dir;
}

/** Milliseconds of CPU, children included. GNU time counts in hundredths of a second, which is too coarse here. */
function cpuOf(args: readonly string[]): number {
  const timed = ['-c', 'TIMEFORMAT="%3U %3S"; time "$@"', 'bash', process.execPath, ...args];
  // An empty environment: NODE_EXTRA_CA_CERTS alone doubles a bare start, which would flatter the ratios.
  const { status, stderr } = spawnSync('bash', timed, {
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  const [user = 0, system = 0] = stderr.trim().split(/\s/).slice(-2).map(Number);
  return (user + system) * 1000;
}

const scratch = mkdtempSync(join(tmpdir(), 'bench-startup-'));
const config = { '.github/sdkshift.yml': 'labels: [dependencies]\nignorePaths:\n  - examples/\n' };
const commands = [
  { name: 'bare node', args: ['-e', '0'] },
  { name: 'sdkshift --help', args: ['dist/cli.js', '--help'] },
  { name: 'sdkshift scan', args: ['dist/cli.js', 'scan', folderWith({})] },
  { name: 'sdkshift scan, with a config', args: ['dist/cli.js', 'scan', folderWith(config)] },
].map((command) => ({ ...command, lowest: Number.POSITIVE_INFINITY }));

// The commands take turns, and the cheapest run of each counts, so that other work on the machine does not.
for (let round = 0; round < rounds; round++)
  for (const command of commands) command.lowest = Math.min(command.lowest, cpuOf(command.args));
rmSync(scratch, { recursive: true });

const ratioOf = (ms: number): number => ms / (commands[0]?.lowest ?? ms);
const rows = commands.map(({ name, lowest }) => [name, `${lowest.toFixed(0)} ms`, `${ratioOf(lowest).toFixed(1)}x`]);
console.log([`Start-up, the least CPU of ${rounds} runs (target: ${target}x)`, ...columns(rows)].join('\n'));
if (commands.some(({ lowest }) => ratioOf(lowest) > target)) process.exitCode = 1;
