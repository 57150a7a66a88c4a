import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { mcpV2 } from '../../../../transforms/mcp-v2/index.js';
import { migrateFiles } from '../../kit/fixture-runner.js';
import { manifest } from './manifest.js';

const V1 = '@modelcontextprotocol/sdk';
const installed = createRequire(import.meta.url);

const program = (schema: string): string => `const { Client } = require('${V1}/client/index.js');
const { InMemoryTransport } = require('${V1}/inMemory.js');
const { Server } = require('${V1}/server/index.js');
const { CallToolRequestSchema, ListToolsRequestSchema } = require('${V1}/types.js');

exports.run = async (at) => {
  const server = new Server({ name: 'maps', version: '1' }, { capabilities: { tools: {} } });
  const tools = [{ name: 'find', inputSchema: { type: 'object' }, outputSchema: ${schema} }];
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, () => ({ content: [], structuredContent: { at } }));
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'survey', version: '1' });
  await server.connect(far);
  await client.connect(near);
  await client.listTools();
  return client.callTool({ name: 'find' }).then(() => 'accepted', () => 'refused');
};
`;

function outcomes(text: string, values: readonly unknown[]): Promise<string[]> {
  const exports = Object.create(null);
  new Function('exports', 'require', text)(exports, (name: string) => installed(name.replace(V1, 'mcp-sdk-v1')));
  return Promise.all(values.map((value) => exports.run(value)));
}

test.each([
  ["{ type: 'object', properties: { at: { type: 'array', items: [{ type: 'number' }] } } }", [1], ['a']],
  [
    "{ $schema: 'http://json-schema.org/draft-04/schema#', type: 'object', properties: { at: { format: 'date' } } }",
    '2020-01-02',
    'soon',
  ],
])('a client still checks results against %s', async (schema, ...values) => {
  const source = program(schema);
  const { files } = await migrateFiles(
    mcpV2,
    new Map([
      ['package.json', JSON.stringify(manifest)],
      ['main.cjs', source],
    ]),
  );
  expect(await outcomes(source, values)).toEqual(['accepted', 'refused']);
  expect(await outcomes(files.get('main.cjs') ?? '', values)).toEqual(['accepted', 'refused']);
});
