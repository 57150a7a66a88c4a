// What all checks add to a small green server's migration, beside two installs and one run of its gates by hand.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { columns } from '../src/report/plain-text.js';
import type { Report } from '../src/report/report.js';

const rounds = 3;
const target = 1.5;

const manifest = {
  name: 'notes',
  type: 'module',
  bin: 'dist/index.js',
  scripts: { build: 'tsc', lint: 'eslint src', test: 'vitest run' },
  dependencies: { '@modelcontextprotocol/sdk': '1.32.3', zod: '^3.25.0' },
  devDependencies: {
    '@types/node': '^20.19.0',
    eslint: '^9.30.0',
    typescript: '5.9.3',
    'typescript-eslint': '^8.40.0',
    vitest: '^3.2.0',
  },
};
const compilerOptions = { target: 'es2022', module: 'nodenext', strict: true, skipLibCheck: true, outDir: 'dist' };
const source = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';
import { read, save } from './notes.js';

const server = new McpServer({ name: 'notes', version: '1.0.0' });
server.tool('save', 'Saves a note', { title: z.string(), body: z.string().default('') }, async ({ title, body }) => {
  save(title, body);
  return { content: [{ type: 'text', text: 'Saved' }] };
});
server.tool('read', 'Reads a note', { title: z.string() }, async ({ title }) => ({
  content: [{ type: 'text', text: read(title) }],
}));
await server.connect(new StdioServerTransport());
`;
const notes = `const notes = new Map<string, string>();
export const save = (title: string, body: string): void => void notes.set(title, body);
export const read = (title: string): string => notes.get(title) ?? '';
`;
const tests = `import { expect, test } from 'vitest';
import { read, save } from '../src/notes.js';

test('reads what was saved', () => {
  save('a', 'b');
  expect(read('a')).toBe('b');
});
`;
const files = {
  'package.json': JSON.stringify(manifest, null, 2),
  'tsconfig.json': JSON.stringify({ compilerOptions, include: ['src'] }),
  'eslint.config.js': "import ts from 'typescript-eslint';\n\nexport default ts.configs.recommended;\n",
  'src/index.ts': source,
  'src/notes.ts': notes,
  'test/notes.test.ts': tests,
};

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

function byHand(dir: string, scripts: readonly string[]): number {
  const copy = join(scratch, 'copy');
  rmSync(copy, { recursive: true, force: true });
  cpSync(dir, copy, { recursive: true });
  return seconds(() => {
    npm(copy, 'install');
    for (const script of scripts) execFileSync('npm', ['run', script], { cwd: copy });
  });
}

function withChecks(): void {
  const { verification } = migrate(before, '--dry-run');
  if (verification.some(({ status }) => status !== 'passed')) throw new Error(JSON.stringify(verification));
}

try {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(before, path)), { recursive: true });
    writeFileSync(join(before, path), text);
  }
  npm(before, 'install', '--package-lock-only');
  cpSync(before, after, { recursive: true });
  migrate(after);

  // Each round times all three, so that a change in the machine's load falls on both sides of its ratio.
  const results = Array.from({ length: rounds }, () => {
    const manual = byHand(before, []) + byHand(after, Object.keys(manifest.scripts));
    const checks = seconds(withChecks) - seconds(() => migrate(before, '--dry-run', '--no-lockfile', '--no-verify'));
    return { manual, checks, ratio: checks / manual };
  });
  const { manual = 0, checks = 0, ratio = 0 } = results.sort((a, b) => a.ratio - b.ratio)[rounds >> 1] ?? {};
  const rows = [
    ['two installs, a build, a lint and tests', `${manual.toFixed(1)} s`],
    ['all checks', `${checks.toFixed(1)} s`],
    [`ratio, median of ${rounds} rounds`, `${ratio.toFixed(2)} (target: at most ${target})`],
  ];
  console.log(columns(rows).join('\n'));
  if (ratio > target) process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
