import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { mcpV2 } from '../../../transforms/mcp-v2/index.js';
import { folder } from '../../migrate/folders.js';
import { migrateFiles } from '../kit/fixture-runner.js';

// Each program runs on a published v1, and again on v2 once it is migrated from that release.

const run = promisify(execFile);
const V1 = '@modelcontextprotocol/sdk';
const [EARLY, LATE] = ['1.20.2', '1.29.0'];
const installed = mkdtempSync(join(tmpdir(), 'sdkshift-releases-'));

beforeAll(async () => {
  const releases = [EARLY, LATE].map((release) => [`sdk-${release}`, `npm:${V1}@${release}`]);
  const dependencies = { ...Object.fromEntries(releases), zod: '3.25.76' };
  writeFileSync(join(installed, 'package.json'), JSON.stringify({ dependencies }));
  await run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: installed });
}, 180_000);

afterAll(() => rmSync(installed, { recursive: true, force: true }));

async function transcriptOf(files: Record<string, string>, modules: string) {
  const dir = folder(files);
  symlinkSync(modules, join(dir, 'node_modules'));
  const { stdout } = await run(process.execPath, ['main.mjs'], { cwd: dir });
  return stdout.trim().split('\n');
}

test.each([
  ['pages', LATE, 'does not fit'],
  ['refusals', EARLY, 'error true'],
  ['refusals', LATE, 'result true MCP error -32602: Tool book disabled'],
  ['wording', EARLY, 'MCP error -32600: No funds'],
  ['wording', LATE, 'MCP error -32602: Tool borrow not found'],
  ['proxy', LATE, "-32002 { uri: 'doc://gone', moved: false }"],
  ['cancelling', EARLY, 'aborted'],
  ['cancelling', LATE, 'timed out'],
  ['late-progress', LATE, 'exported'],
  ['replaced-handlers', EARLY, 'refused request 1'],
  ['replaced-handlers', LATE, 'midnight'],
  ['instances', EARLY, '{"total":12}'],
  ['not-mcp', LATE, 'no MCP here'],
  ['odd-requests', LATE, 'InternalError -32603'],
  ['asking-back', LATE, '-32001 { timeout: 20 }'],
])('%s behaves as it did on %s', async (name, release, line) => {
  const program = readFileSync(new URL(`programs/fixtures/${name}.mjs`, import.meta.url), 'utf8');
  const manifest = JSON.stringify({ name, type: 'module', dependencies: { [V1]: release, zod: '^3.25.76' } });
  const input = new Map(Object.entries({ 'package.json': manifest, 'main.mjs': program }));
  const { files, findings } = await migrateFiles(mcpV2, input);
  const [before, after] = await Promise.all([
    transcriptOf({ 'main.mjs': program.replaceAll(V1, `sdk-${release}`) }, join(installed, 'node_modules')),
    transcriptOf(Object.fromEntries(files), resolve('node_modules')),
  ]);

  expect(findings.filter(({ severity }) => severity === 'blocker')).toEqual([]);
  expect(before).toContain(line);
  expect(after).toEqual(before);
});
