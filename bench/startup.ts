// What `--help` and a scan of a small folder cost beside a bare start of Node.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { columns } from '../src/report/plain-text.js';

const rounds = 30;
const target = 3;

const dir = mkdtempSync(join(tmpdir(), 'bench-startup-'));
writeFileSync(join(dir, 'package.json'), '{ "dependencies": { "@modelcontextprotocol/sdk": "^1.20.0" } }\n');
for (let index = 0; index < 20; index++) writeFileSync(join(dir, `file-${index}.ts`), 'export {};\n');
spawnSync('git', ['init', '-q', dir]);

const commands = [
  { name: 'bare node', args: ['-e', '0'] },
  { name: 'sdkshift --help', args: ['dist/cli.js', '--help'] },
  { name: 'sdkshift scan', args: ['dist/cli.js', 'scan', dir] },
].map((command) => ({ ...command, fastest: Number.POSITIVE_INFINITY }));

// The commands take turns, and the fastest run of each counts, so that other work on the machine does not.
for (let round = 0; round < rounds; round++) {
  for (const command of commands) {
    const started = performance.now();
    // An empty environment: NODE_EXTRA_CA_CERTS alone doubles a bare start, which would flatter the ratios.
    const { status, stderr } = spawnSync(process.execPath, command.args, { env: { PATH: process.env.PATH } });
    if (status !== 0) throw new Error(`${command.name} failed: ${stderr}`);
    command.fastest = Math.min(command.fastest, performance.now() - started);
  }
}
rmSync(dir, { recursive: true });

const ratioOf = (ms: number): number => ms / (commands[0]?.fastest ?? ms);
const rows = commands.map(({ name, fastest }) => [name, `${fastest.toFixed(0)} ms`, `${ratioOf(fastest).toFixed(1)}x`]);
console.log([`Start-up, fastest of ${rounds} runs (target: ${target}x)`, ...columns(rows)].join('\n'));
if (commands.some(({ fastest }) => ratioOf(fastest) > target)) process.exitCode = 1;
