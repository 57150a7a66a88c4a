import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { execaNode } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { a2aWire } from '../../../../transforms/a2a-v1/wire.js';
import { type Files, migrateFiles } from '../../kit/fixture-runner.js';
import { inStyle } from '../manifest.js';

// A plain JavaScript agent and its client, run on the published packages before and after the migration.

const SIDES = ['old', 'migrated', 'without compatibility'] as const;
type Side = (typeof SIDES)[number];

const TRANSCRIPT = `send: agent says Yes, user
bytes: completed, made print.bin=ff7f00,{"size":3}
get: completed, made print.bin=ff7f00,{"size":3}
  working Developing roll.bin
  print.bin=ff7f00,{"size":3}
  completed - (last)
first turn: input-required, made nothing
  working Developing roll.bin
  print.bin=ff7f00,{"size":3}
  completed - (last)
waiting: input-required, made nothing
cancel: canceled, made nothing
too late: error -32002 Task not cancelable: ID
unknown: error -32001 Task not found: lost
own error: error -32050 The vault is shut`;

const sources = new URL('fixtures/', import.meta.url);
const original: Files = new Map(
  readdirSync(sources).map((name) => [name, readFileSync(new URL(name, sources), 'utf8')]),
);
const root = mkdtempSync(join(tmpdir(), 'a2a-interop-'));
const rows = join(root, 'rows');
const stop = new AbortController();
const urls = new Map<Side, string>();

/** Writes a project with the installed packages linked into it, and starts its server. */
async function start(side: Side, files: Files, sdk: string) {
  const dir = join(root, side);
  mkdirSync(join(dir, 'node_modules/@a2a-js'), { recursive: true });
  for (const [name, target] of [
    ['@a2a-js/sdk', sdk],
    ['express', 'express'],
  ] as const)
    symlinkSync(
      realpathSync(new URL(`../../../../node_modules/${target}`, import.meta.url)),
      join(dir, 'node_modules', name),
    );
  mkdirSync(join(dir, 'a2a-compat'));
  for (const [path, text] of files) writeFileSync(join(dir, path), text);
  const server = execaNode(join(dir, 'server.js'), [rows], { cancelSignal: stop.signal, reject: false });
  const ended = server.then(({ stderr }) => [`The ${side} server ended: ${stderr}`]);
  const [url] = await Promise.race([once(createInterface(server.stdout), 'line'), ended]);
  expect(url).toMatch(/^http:/);
  urls.set(side, url);
}

const talk = async (client: Side, server: Side, ...args: string[]) =>
  (await execaNode(join(root, client, 'client.js'), [urls.get(server) ?? '', ...args])).stdout;

async function callAsOldPeer(server: Side, params: object) {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'message/send', params });
  const response = await fetch(urls.get(server) ?? '', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  return ((await response.json()) as { result: { id: string } }).result;
}

const withNegative = {
  kind: 'message',
  role: 'user',
  messageId: 'm',
  parts: [{ kind: 'file', file: { bytes: 'AQI=' } }],
};

beforeAll(async () => {
  mkdirSync(rows);
  const migrated = await migrateFiles(inStyle('boundary'), original);
  expect(migrated.findings.filter(({ severity }) => severity === 'blocker')).toEqual([]);
  await start('old', original, 'a2a-sdk-v0');
  await start('migrated', migrated.files, '@a2a-js/sdk');
  await start(
    'without compatibility',
    (await migrateFiles(inStyle('boundary'), original, { a2aLegacyCompat: false })).files,
    '@a2a-js/sdk',
  );
}, 240_000);

afterAll(() => {
  stop.abort();
  rmSync(root, { recursive: true, force: true });
});

describe('a migrated agent', { timeout: 120_000 }, () => {
  test.for<[Side, Side]>([
    ['old', 'old'],
    ['old', 'migrated'],
    ['migrated', 'old'],
    ['migrated', 'without compatibility'],
  ])(
    'the %s client and the %s server send, stream, take a second turn, cancel and fail as before',
    async ([client, server]) => {
      expect(await talk(client, server)).toBe(TRANSCRIPT);
    },
  );

  test('cannot be called by a 0.3 client once the compatibility layer is off', async () => {
    await expect(talk('old', 'without compatibility')).rejects.toThrow(/valid 'url'/);
  });

  test('reads a task that 0.3 stored, with its state and its file', async () => {
    const { id } = await callAsOldPeer('old', { message: withNegative });
    expect(await talk('migrated', 'migrated', id)).toBe('stored: completed, made print.bin=0201,{"size":2}');
  });

  test('posts whole 0.3 tasks to a webhook that a 0.3 peer registered', async () => {
    const webhook = createServer();
    const completed = new Promise((resolve) => {
      webhook.on('request', async (request, response) => {
        const body = (await json(request)) as { status?: { state?: string } };
        response.end();
        if (body.status?.state === 'completed') resolve(body);
      });
    });
    await once(webhook.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(webhook.address() as AddressInfo).port}`;
    await callAsOldPeer('migrated', { message: withNegative, configuration: { pushNotificationConfig: { url } } });
    expect(await completed).toMatchObject({ kind: 'task', artifacts: [{ artifactId: 'print' }] });
    webhook.close();
  });
});

describe('the wire probe', () => {
  const observe = (server: Side, side: 'before' | 'after') =>
    a2aWire.observe(
      {
        fetch: (path, init) => fetch(urls.get(server) + path, init),
        request: async () => undefined,
        notify() {},
        async restart() {},
      },
      side,
    );

  test('sees the same card before and after', async () => {
    const [before, after] = [await observe('old', 'before'), await observe('migrated', 'after')];
    expect(before?.facts.get('card: security')).toBe('[{key: []}]');
    expect(after).toEqual({ facts: before?.facts, faults: [], summary: 'an agent card with 1 skill' });
  });

  test('finds nothing for 0.3 callers without the compatibility layer', async () => {
    expect((await observe('without compatibility', 'after'))?.facts.has('card: url')).toBe(false);
  });

  test('does not fault a card that is served as it was', async () => {
    expect((await observe('old', 'after'))?.faults).toEqual([]);
  });
});
