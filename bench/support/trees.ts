import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export type Files = Record<string, string>;

export function writeTree(dir: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
}

const PROJECT: Files = {
  'package.json': JSON.stringify(
    { name: 'bench', type: 'module', dependencies: { '@modelcontextprotocol/sdk': '^1.29.0', zod: '^4.2.0' } },
    null,
    2,
  ),
  'tsconfig.json': JSON.stringify({ compilerOptions: { strict: true, module: 'NodeNext' }, include: ['src'] }),
};

/** Sixty lines that have nothing to do with the SDK. Modules import each other as a tree, ten levels deep at 2,000. */
function plainModule(index: number): string {
  const parent = Math.floor((index - 1) / 2);
  const total = (step: number): string => `
export function total${step}(rows: readonly Row[], rate = ${step}): number {
  const open = rows.filter((row) => !row.closed && row.amount > rate);
  if (open.length === 0) return ${index > 0 ? 'base([])' : '0'};
  return open.reduce((sum, row) => sum + row.amount * rate, 0);
}
`;
  const head = index > 0 ? `import { total0 as base } from '${plainPath(parent, '../')}.js';\n` : '';
  return `${head}\nexport interface Row {\n  amount: number;\n  closed: boolean;\n}\n${[0, 1, 2, 3, 4, 5, 6, 7, 8].map(total).join('')}`;
}

const plainPath = (index: number, root: string): string => `${root}part-${index % 40}/module-${index}`;

function toolModule(index: number, helper: number): string {
  const tool = (name: string): string => `
  server.tool('${name}-${index}', 'Adds up the rows', { amount: z.number() }, async ({ amount }, extra) => {
    if (extra.signal.aborted) throw new McpError(ErrorCode.InternalError, 'Cancelled');
    return { content: [{ type: 'text', text: String(total1([{ amount, closed: false }])) }] };
  });
`;
  return `import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { total1 } from '${plainPath(helper, '../')}.js';

export function register${index}(server: McpServer): void {${['sum', 'check', 'close'].map(tool).join('')}}
`;
}

/** A server whose tools, in `using` files, call into a large body of other code. */
export function largeTree(total: number, using: number): Files {
  const plain = total - using;
  const tools = Array.from({ length: using - 1 }, (_, index) => index);
  const main = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
${tools.map((index) => `import { register${index} } from './tools/tool-${index}.js';`).join('\n')}

const server = new McpServer({ name: 'bench', version: '1' });
${tools.map((index) => `register${index}(server);`).join('\n')}
`;
  return {
    ...PROJECT,
    'src/main.ts': main,
    ...Object.fromEntries(
      tools.map((index) => [`src/tools/tool-${index}.ts`, toolModule(index, (index * 37) % plain)]),
    ),
    ...Object.fromEntries(
      Array.from({ length: plain }, (_, index) => [`${plainPath(index, 'src/')}.ts`, plainModule(index)]),
    ),
  };
}

/** A low-level server. */
export function smallTree(): Files {
  const server = `import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { reply, tools } from './tools.js';

export const server = new Server({ name: 'bench', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
  console.error(extra.requestId);
  return reply(params.name);
});
`;
  const tools = `export const tools = [{ name: 'echo', inputSchema: { type: 'object' } }];
export const reply = (text: string) => ({ content: [{ type: 'text', text }] });
`;
  return { ...PROJECT, 'src/server.ts': server, 'src/tools.ts': tools };
}

/** A server on zod 3, some of whose schemas must stay there. */
function serverWith(tools: number): string {
  const tool = (_: unknown, index: number): string => `
// Tool number ${index}.
server.tool('tool-${index}', 'Echoes', { text: z.string(), id: z.string().uuid() }, async ({ text }, extra) => ({
  content: [{ type: 'text', text: text + extra.requestId }],
}));
`;
  return `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

export const server = new McpServer({ name: 'bench', version: '1' });
${Array.from({ length: tools }, tool).join('')}`;
}

const manifestOf = (name: string, more: object = {}): string =>
  JSON.stringify(
    { name, type: 'module', dependencies: { '@modelcontextprotocol/sdk': '^1.29.0', zod: '^3.25.0' }, ...more },
    null,
    2,
  );

export const toolsInOneFile = (tools: number): Files => ({
  ...PROJECT,
  'package.json': manifestOf('bench'),
  'src/server.ts': serverWith(tools),
});

/** Each member is a server of its own. */
export function workspace(members: number): Files {
  const member = (_: unknown, index: number): [string, string][] => [
    [`packages/${index}/package.json`, manifestOf(`member-${index}`)],
    [`packages/${index}/src/server.ts`, serverWith(3)],
  ];
  return {
    ...toolsInOneFile(1),
    'package.json': manifestOf('bench', { workspaces: ['packages/*'] }),
    ...Object.fromEntries(Array.from({ length: members }, member).flat()),
  };
}
