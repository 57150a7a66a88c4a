import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { mcpV2 } from '../../../transforms/mcp-v2/index.js';
import { folder } from '../../migrate/folders.js';
import { migrateFiles } from '../kit/fixture-runner.js';
import { manifest } from './manifest.js';

async function transcriptOf(program: string, added = {}) {
  const dir = folder({ ...added, 'main.mjs': program.replaceAll('@modelcontextprotocol/sdk/', 'mcp-sdk-v1/') });
  symlinkSync(resolve('node_modules'), join(dir, 'node_modules'));
  const { stdout } = await promisify(execFile)(process.execPath, ['main.mjs'], { cwd: dir });
  return stdout.trim().split('\n');
}

test('a migrated program tells real failures apart as it did on v1', async () => {
  const program = readFileSync(new URL('programs/fixtures/failures.mjs', import.meta.url), 'utf8');
  const { files } = await migrateFiles(
    mcpV2,
    new Map([
      ['package.json', JSON.stringify(manifest)],
      ['main.mjs', program],
    ]),
  );
  const migrated = files.get('main.mjs') ?? '';
  const expected = [
    'slow',
    'refused by the peer',
    'slow',
    'closed',
    'not an MCP error',
    'HTTP 503',
    'sign in again',
    '401',
    '403',
  ];

  expect(migrated).not.toContain('@modelcontextprotocol/sdk');
  expect(await Promise.all([transcriptOf(program), transcriptOf(migrated, Object.fromEntries(files))])).toEqual([
    expected,
    expected,
  ]);
});
