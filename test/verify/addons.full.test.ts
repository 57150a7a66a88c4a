import { afterAll, it as anywhere, beforeAll, expect } from 'vitest';
import { scripts } from '../../src/verify/checks/scripts/index.js';
import { wire } from '../../src/verify/checks/wire/index.js';
import { mcpWire } from '../../transforms/mcp-v2/wire.js';
import { hasCompiler, hasSandbox } from '../machine.js';
import { useRegistry } from '../packages/managers.js';
import { startRegistry } from '../packages/registry.js';
import { checked } from './checks.js';

const it = anywhere.runIf(hasSandbox && hasCompiler);

const registry = await startRegistry();
beforeAll(() => useRegistry(registry.url));
afterAll(registry.stop);
registry.publish(
  { name: 'native', version: '1.0.0', scripts: { install: 'node download.js || node-gyp rebuild' } },
  {
    'index.js': "module.exports = require('./build/Release/native.node');",
    'binding.gyp': { targets: [{ target_name: 'native', sources: ['native.c'] }] },
    'native.c': `#include <node_api.h>
      NAPI_MODULE_INIT() { napi_value name; napi_create_string_utf8(env, "compiled", 8, &name); return name; }`,
  },
);

const server = (suffix) => `// StdioServerTransport
const name = require('native') + '${suffix}';
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  const hello = { protocolVersion: '2025-06-18', capabilities: { tools: {} } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result: method === 'initialize' ? hello : { tools: [{ name }] } }));
});`;
const files = {
  'package.json': { bin: 'main.js', scripts: { test: 'node check.js' }, dependencies: { native: '1.0.0' } },
  'check.js': "require('node:assert').equal(require('native'), 'compiled');",
  'main.js': server(''),
};
const run = (more = {}) =>
  checked([scripts, wire], { ...files, ...more }, { 'main.js': server('!') }, { wire: mcpWire });

it('compiles the addon that a test and a server miss, on both sides', async () => {
  const { verification, draft } = await run();
  expect(verification[0]).toMatchObject({ status: 'passed', detail: '`test` passed' });
  expect(draft.findings.map(({ message }) => message)).toEqual(['The server no longer has `tool compiled`.']);
});

it('compiles none whose install script the owner does not run', async () => {
  const { verification } = await run({ '.npmrc': 'ignore-scripts=true' });
  expect(verification.map(({ status }) => status)).toEqual(['skipped', 'skipped']);
});
