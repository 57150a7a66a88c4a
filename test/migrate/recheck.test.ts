import { expect, test } from 'vitest';
import { defaultConfig, migrateOptions } from '../../src/bot/config/config.js';
import { recheckIsolated } from '../../src/migrate/isolated.js';
import { planMigration } from '../../src/migrate/plan.js';
import { recheckFollowUps } from '../../src/migrate/review/recheck.js';
import { packageJson } from './demo-migration.js';
import { folder } from './folders.js';

const offline = { ...migrateOptions(defaultConfig), only: ['mcp-v2'], lockfile: false, verify: false };
const manifest = { 'package.json': packageJson({ '@modelcontextprotocol/sdk': '^1.25.0' }) };

/** Migrates `source`, lets a person edit the result, and looks again. */
async function afterEdit(files, edit, options = offline, recheck = recheckFollowUps) {
  const baseDir = folder(files);
  const { changes } = await planMigration(baseDir, offline);
  const ours = { ...files, ...Object.fromEntries(changes.map(({ path, after }) => [path, after])) };
  return recheck({ baseDir, headDir: folder({ ...ours, 'a.ts': edit(ours['a.ts']) }) }, options);
}

const calls = {
  ...manifest,
  'a.ts': `import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { Invoice, Receipt } from 'schemas';

export async function bill(client: Client) {
  await client.callTool({ name: 'invoice' }, Invoice);
  await client.callTool({ name: 'receipt' }, Receipt);
}
`,
};

test.each([
  ['moves the lines', (text) => `// Billing\n${text}`, [6, 7]],
  ['mends the first', (text) => text.replace(', Invoice)', ')'), [6]],
  [
    'edits the first and mends the second',
    (text) => text.replace("'invoice'", "'bill'").replace(', Receipt)', ')'),
    [5],
  ],
  [
    'silences the first',
    (text) => text.replace('  await', '  // sdkshift-ignore mcp-v2/call-tool-schema\n  await'),
    [7],
  ],
  ['deletes the code', () => '', []],
])('a person who %s leaves the right follow-ups open', async (_name, edit, lines) => {
  const { open, fixed } = await afterEdit(calls, edit);
  expect(open.map(({ line }) => line)).toEqual(lines);
  expect(fixed.size).toBe(2 - lines.length);
});

test('a type error is fixed when the type check passes on the new code, wherever the edit was', async () => {
  const files = {
    ...manifest,
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "module": "NodeNext", "skipLibCheck": true } }',
    'a.ts': `import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
type Result = CallToolResult;
export const field = (result: Result): unknown => result.structuredContent?.field;
`,
  };
  const edit = (text) =>
    text.replace('= CallToolResult', '= CallToolResult & { structuredContent?: { field: string } }');
  const { report, open, fixed } = await afterEdit(files, edit, { ...offline, verify: {} }, recheckIsolated);
  expect(report.verification).toContainEqual(expect.objectContaining({ check: 'types', status: 'passed' }));
  const errors = report.followUps.filter(({ rule }) => rule === 'mcp-v2/type-error');
  expect(errors.map(({ fingerprint }) => fixed.has(fingerprint))).toEqual([true]);
  expect(open.filter(({ severity }) => severity === 'blocker')).toEqual([]);
});
