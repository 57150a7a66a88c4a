import { expect, test } from 'vitest';
import { a2aV1 } from '../../../transforms/a2a-v1/index.js';
import { NODE_20, raisedRange } from '../../../transforms/kit/js/project/node-versions/releases.js';
import { mcpV2 } from '../../../transforms/mcp-v2/index.js';
import { migrateFiles } from './fixture-runner.js';

const app = (dir = '') => ({
  [`${dir}package.json`]: JSON.stringify({ dependencies: { '@modelcontextprotocol/sdk': '^1.20.0' } }),
  [`${dir}a.js`]: "export { Client } from '@modelcontextprotocol/sdk/client/index.js';\n",
});

async function outcome(path, text, around = app(), migration = mcpV2) {
  const { files, findings } = await migrateFiles(migration, new Map(Object.entries({ ...around, [path]: text })));
  const reported = findings.filter(({ rule }) => rule.endsWith('/node-version'));
  return [files.get(path), ...reported.map(({ line, message }) => `${line}: ${message}`)];
}

test.each([
  ['>=18', '>=20'],
  ['>= 18.17.1', '>= 20.0.0'],
  ['>16', '>=20'],
  ['18.x', '20.x'],
  ['^16.14 || ^18.12', '^20.0'],
  ['^18.19.0 || ^20.9.0 || >=22', '^20.9.0 || >=22'],
  ['>=18 <23', '>=20 <23'],
  ['<23 >=18', '<23 >=20'],
  ['18 - 22', '20 - 22'],
  ['>=16 <19', '>=20'],
])('engines of %s become %s', (range, raised) => {
  expect(raisedRange(range, NODE_20)).toBe(raised);
});

test.each([
  ['.nvmrc', '\uFEFFv18.17.0\r\n', '\uFEFFv20.20.2\r\n'],
  ['.nvmrc', '# 16 is too old\nlts/hydrogen\n', '# 16 is too old\nlts/iron\n'],
  ['.nvmrc', 'lts/*\n', 'lts/*\n'],
  ['.node-version', '18', '20'],
  ['.node-version', '20.1.0', '20.1.0'],
  ['.tool-versions', 'python 3.12.1\nnodejs 18.19.1\n', 'python 3.12.1\nnodejs 20.20.2\n'],
  ['Dockerfile', 'FROM --platform=arm64 node:18-alpine AS a\r\n', 'FROM --platform=arm64 node:20-alpine AS a\r\n'],
  ['ci/app.dockerfile', 'from docker.io/node:18.20-bookworm-slim', 'from docker.io/node:20.20-bookworm-slim'],
  ['Dockerfile', 'ARG V=18\nFROM node:$V-slim\nFROM node:$V\n', 'ARG V=20\nFROM node:$V-slim\nFROM node:$V\n'],
  ['Dockerfile', '# FROM node:16\nFROM node:lts-alpine\n', '# FROM node:16\nFROM node:lts-alpine\n'],
])('%s with %j becomes %j', async (path, text, raised) => {
  expect(await outcome(path, text)).toEqual([raised]);
});

test.each([
  ['Dockerfile', 'FROM node:18-alpine@sha256:0a1b\n', [/^1: .*digest/]],
  ['Dockerfile', 'FROM node:16-stretch\n', [/^1: .*variant/]],
  ['Dockerfile', 'FROM node:18.19.0-alpine3.20\n', [/^1: .*variant/]],
  ['Dockerfile', 'ARG TAG=16-stretch\nFROM node:$TAG\n', [/^1: .*variant/]],
  ['Dockerfile', 'FROM node:18 AS a\nFROM cimg/node:18.20\n', [/^1: .*other images/, /^2: .*not the official/]],
  ['.github/workflows/a.yml', 'node:\n  - 22 # not 16\n  - 18.x\nnode-version: 16\n', [/^3: .*18\.x/, /^4: .*16/]],
])('%s with %j is left to its owner', async (path, text, messages) => {
  expect(await outcome(path, text)).toEqual([text, ...messages.map((message) => expect.stringMatching(message))]);
});

test('a file above the package is raised only where it is known to run it', async () => {
  const beside = { ...app('mcp/'), 'package.json': '{}' };
  const workspace = { ...beside, 'package.json': '{ "workspaces": ["mcp"] }' };
  const asked = expect.stringMatching(/if it runs the migrated package/);
  expect(await outcome('.nvmrc', '18', beside)).toEqual(['18', asked]);
  expect(await outcome('.nvmrc', '18', workspace)).toEqual(['20']);
  expect(await outcome('Dockerfile', 'FROM node:18', workspace)).toEqual(['FROM node:18', asked]);
  expect(await outcome('Dockerfile', 'FROM node:18\nCOPY mcp .', beside)).toEqual(['FROM node:20\nCOPY mcp .']);
  expect(await outcome('web/.nvmrc', '18', { ...workspace, 'web/package.json': '{}' })).toEqual(['18']);
});

test('CommonJS code on the A2A SDK gets a release that can require it, and never an older one', async () => {
  const agent = {
    'package.json': JSON.stringify({ dependencies: { '@a2a-js/sdk': '^0.3.0' } }),
    'a.js': "const { InMemoryTaskStore } = require('@a2a-js/sdk/server');\n",
  };
  expect(await outcome('.nvmrc', '20.10.0', agent, a2aV1)).toEqual(['20.20.2']);
  expect(await outcome('.nvmrc', '22.5.0', agent, a2aV1)).toEqual(['22.5.0', expect.stringMatching(/>=22\.12/)]);
});
