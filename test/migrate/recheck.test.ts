import { expect, test } from 'vitest';
import { afterEdit, manifest } from './after-edit.js';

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
