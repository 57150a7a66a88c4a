import { createRequire } from 'node:module';
import { buildSync } from 'esbuild';
import { Client } from 'mcp-sdk-v1/client/index.js';
import { InMemoryTransport } from 'mcp-sdk-v1/inMemory.js';
import type { McpServer } from 'mcp-sdk-v1/server/mcp.js';
import type { Settings } from '../../../../transforms/kit/migration.js';
import { mcpV2 } from '../../../../transforms/mcp-v2/index.js';
import { migrateFiles } from '../../kit/fixture-runner.js';

// Runs one CommonJS server before and after its migration, each on the packages that it would really have.

const V1 = '@modelcontextprotocol/sdk';
const installed = createRequire(import.meta.url);
type Require = (specifier: string) => unknown;

function evaluate<Exports>(text: string, require: Require): Exports {
  const module = { exports: Object.create(null) };
  new Function('module', 'exports', 'require', text)(module, module.exports, require);
  return module.exports;
}

/** v1 and the converter, bundled so that they too get zod 3.25, whose `zod/v4` is an early zod 4. */
const old = evaluate<Record<string, unknown>>(
  buildSync({
    stdin: {
      contents: [`${V1}/server/mcp.js`, `${V1}/server/completable.js`, 'zod', 'zod/v3', 'zod/v4', 'zod-to-json-schema']
        .map((name) => `exports['${name}'] = require('${name}');`)
        .join('\n'),
      resolveDir: process.cwd(),
    },
    alias: { zod: 'zod3', [V1]: 'mcp-sdk-v1' },
    bundle: true,
    platform: 'node',
    write: false,
  }).outputFiles[0]?.text ?? '',
  installed,
);
const onOldZod: Require = (specifier) => old[specifier] ?? installed(specifier);
const onNewZod: Require = (specifier) => installed(specifier.replace(V1, 'mcp-sdk-v1'));

/** The zod that a program is written for: what its manifest declares, and what it imports. */
export const ZODS = {
  3: { range: '^3.25.76', specifier: 'zod', require: onOldZod },
  'early 4': { range: '^3.25.76', specifier: 'zod/v4', require: onOldZod },
  4: { range: '^4.6.7', specifier: 'zod', require: onNewZod },
};

/** A deployed v1 client, which gets what would have crossed a wire. */
async function connect(files: ReadonlyMap<string, string>, packages: Require): Promise<Client> {
  const require: Require = (name) =>
    name.startsWith('./') ? evaluate(files.get(name.slice(2)) ?? '', require) : packages(name);
  const [near, far] = InMemoryTransport.createLinkedPair();
  const send = far.send.bind(far);
  far.send = (message) => send(JSON.parse(JSON.stringify(message)));
  await evaluate<{ server: McpServer }>(files.get('server.cjs') ?? '', require).server.connect(far);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(near);
  return client;
}

export async function worldsOf(body: string, zod: keyof typeof ZODS = 3, settings: Settings = {}) {
  const { range, specifier, require } = ZODS[zod];
  const source = `const { McpServer } = require('${V1}/server/mcp.js');
const { completable } = require('${V1}/server/completable.js');
const { z } = require('${specifier}');
const server = new McpServer({ name: 'rows', version: '1' });
const echo = (args) => ({ content: [{ type: 'text', text: JSON.stringify([args, Object.keys(args)]) }] });
${body}
exports.server = server;
`;
  const input = new Map([
    ['package.json', JSON.stringify({ private: true, dependencies: { [V1]: '1.32.3', zod: range } })],
    ['server.cjs', source],
  ]);
  const { files, findings } = await migrateFiles(mcpV2, input, settings);
  const raised = JSON.parse(files.get('package.json') ?? '').dependencies.zod.startsWith('^4');
  const bumped = new Map([
    ['server.cjs', source.replace(/@modelcontextprotocol\/sdk[^']+/g, '@modelcontextprotocol/server')],
  ]);
  return {
    before: () => connect(input, require),
    migrated: () => connect(files, raised ? onNewZod : onOldZod),
    /** On v2 and the newest zod, with nothing else changed. */
    bumped: () => connect(bumped, onNewZod),
    adapted: [...files.keys()].some((path) => path.startsWith('from-zod')),
    followUps: findings
      .filter(({ rule }) => rule.includes('zod'))
      .map(({ rule, severity, message }) => ({ rule, severity, message })),
  };
}

/** What a caller learns from a call. A refusal is worded by zod, so its text is left out. */
export async function outcomeOf(client: Client, name: string, args?: Record<string, unknown>): Promise<unknown> {
  const result = await client.callTool({ name, arguments: args }).catch(() => undefined);
  if (!result) return 'the client refused the result';
  return result.isError ? 'refused' : result;
}
