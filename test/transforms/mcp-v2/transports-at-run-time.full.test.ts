import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { mcpV2 } from '../../../transforms/mcp-v2/index.js';
import { folder } from '../../migrate/folders.js';
import { migrateFiles } from '../kit/fixture-runner.js';

// Each program runs on the last release of v1 that had neither limits nor guards against sharing, and migrated.

const manifest = { type: 'module', dependencies: { '@modelcontextprotocol/sdk': '1.25.3', zod: '^4.2.0' } };
const read = (name: string) => readFileSync(new URL(`programs/fixtures/${name}.mjs`, import.meta.url), 'utf8');

function installed(files: Record<string, string>) {
  const dir = folder(files);
  symlinkSync(resolve('node_modules'), join(dir, 'node_modules'));
  return dir;
}

async function beforeAndAfter(program: string) {
  const input = new Map([
    ['package.json', JSON.stringify(manifest)],
    ['main.mjs', program],
  ]);
  const { files, findings } = await migrateFiles(mcpV2, input);
  expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  return {
    before: installed({ 'main.mjs': program.replaceAll('@modelcontextprotocol/sdk/', 'mcp-sdk-v1-25/') }),
    after: installed(Object.fromEntries(files)),
    migrated: files.get('main.mjs'),
  };
}

const run = (cwd: string, options = {}) =>
  execFileSync(process.execPath, ['main.mjs'], { cwd, encoding: 'utf8', ...options })
    .trim()
    .split('\n');

test('shared servers and transports keep their state, and answer whoever asked', async () => {
  const { before, after } = await beforeAndAfter(read('shared'));
  const stateless = ['1: true 1: found', '1: 5000000', 'other: 1 1: slow'];
  const expected = [
    '/stateless 1: 1 in undefined as 1 1: 2 in undefined as 1',
    ...stateless,
    '/one 1: 1 in undefined as 1 1: 2 in undefined as 1',
    ...stateless,
    '1: 1 in ann as 1',
    '1: 2 in ben as 1',
    '1: 3',
    '2: 3',
  ];
  expect(run(before)).toEqual(expected);
  expect(run(after, { env: { SAME_IDS: '1' } })).toEqual(expected);
});

const request = (id: number, data: string) =>
  `${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'size', arguments: { data } } })}\n`;
const CLOSES = "process.on('SIGTERM', () => server.close());\n";

test.each([
  ['a pipe', '', '.pipe('],
  ['the helper', CLOSES, 'withoutEnd('],
])('piped requests of any size are answered through %s', async (_, extra, written) => {
  const { before, after, migrated } = await beforeAndAfter(read('stdio') + extra);
  const input = request(1, 'x'.repeat(11_000_000)) + request(2, 'x');
  const sizes = (dir: string) => run(dir, { input }).map((line) => JSON.parse(line).result.content[0].text);
  expect(migrated).toContain(written);
  expect([sizes(before), sizes(after)]).toEqual(Array(2).fill(['11000000', '1']));
});

test('a stdio server that is closed exits while its stdin is open', async () => {
  const { before, after } = await beforeAndAfter(read('stdio') + CLOSES);
  for (const cwd of [before, after]) {
    const child = spawn(process.execPath, ['main.mjs'], { cwd });
    child.stdin.write(request(1, 'x'));
    await once(child.stdout, 'data');
    child.kill('SIGTERM');
    expect(await once(child, 'exit')).toEqual([0, null]);
  }
});
