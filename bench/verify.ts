// What the three checks add to a small server's migration, beside doing two installs and two `tsc` runs by hand.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { columns } from '../src/report/plain-text.js';
import type { Report } from '../src/report/report.js';

const rounds = 3;
const target = 1.5;

const manifest = {
  name: 'notes',
  type: 'module',
  bin: 'dist/index.js',
  dependencies: { '@modelcontextprotocol/sdk': '1.32.3', zod: '^3.25.0' },
  devDependencies: { '@types/node': '^20.19.0', typescript: '5.9.3' },
};
const compilerOptions = { target: 'es2022', module: 'nodenext', strict: true, skipLibCheck: true, outDir: 'dist' };
const source = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const notes = new Map<string, string>();
const server = new McpServer({ name: 'notes', version: '1.0.0' });
server.tool('save', 'Saves a note', { title: z.string(), body: z.string().default('') }, async ({ title, body }) => {
  notes.set(title, body);
  return { content: [{ type: 'text', text: 'Saved' }] };
});
server.tool('read', 'Reads a note', { title: z.string() }, async ({ title }) => ({
  content: [{ type: 'text', text: notes.get(title) ?? '' }],
}));
await server.connect(new StdioServerTransport());
`;

const scratch = mkdtempSync(join(tmpdir(), 'bench-verify-'));
const [before, after] = [join(scratch, 'before'), join(scratch, 'after')];
const npm = (cwd: string, ...args: string[]): unknown =>
  execFileSync('npm', [...args, '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'], { cwd });
const migrate = (dir: string, ...flags: string[]): Report =>
  JSON.parse(
    execFileSync(process.execPath, [resolve('dist/cli.js'), 'migrate', dir, '--json', ...flags], {
      stdio: 'pipe',
    }).toString(),
  );

function seconds(work: () => unknown): number {
  const started = performance.now();
  work();
  return (performance.now() - started) / 1000;
}

function byHand(dir: string): number {
  const copy = join(scratch, 'copy');
  rmSync(copy, { recursive: true, force: true });
  cpSync(dir, copy, { recursive: true });
  return seconds(() => {
    npm(copy, 'install');
    execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noEmit'], { cwd: copy });
  });
}

function withChecks(): void {
  const { verification } = migrate(before, '--dry-run');
  if (verification.some(({ status }) => status !== 'passed')) throw new Error(JSON.stringify(verification));
}

try {
  mkdirSync(join(before, 'src'), { recursive: true });
  writeFileSync(join(before, 'package.json'), JSON.stringify(manifest, null, 2));
  writeFileSync(join(before, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['src'] }));
  writeFileSync(join(before, 'src/index.ts'), source);
  npm(before, 'install', '--package-lock-only');
  cpSync(before, after, { recursive: true });
  migrate(after);

  // Each round times all three, so that a change in the machine's load falls on both sides of its ratio.
  const results = Array.from({ length: rounds }, () => {
    const manual = byHand(before) + byHand(after);
    const checks = seconds(withChecks) - seconds(() => migrate(before, '--dry-run', '--no-lockfile', '--no-verify'));
    return { manual, checks, ratio: checks / manual };
  });
  const { manual = 0, checks = 0, ratio = 0 } = results.sort((a, b) => a.ratio - b.ratio)[rounds >> 1] ?? {};
  const rows = [
    ['two installs and two tsc runs', `${manual.toFixed(1)} s`],
    ['lockfile, type and wire checks', `${checks.toFixed(1)} s`],
    [`ratio, median of ${rounds} rounds`, `${ratio.toFixed(2)} (target: at most ${target})`],
  ];
  console.log(columns(rows).join('\n'));
  if (ratio > target) process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
