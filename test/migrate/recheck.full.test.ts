import { expect, test } from 'vitest';
import { recheckIsolated } from '../../src/migrate/isolated.js';
import { afterEdit, manifest, offline } from './after-edit.js';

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
