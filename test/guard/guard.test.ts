import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { execa, execaSync } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isAllowed } from './hosts.mjs';
import { takeRefusals } from './refusals.js';

const bare = { reject: false, extendEnv: false, env: { PATH: process.env.PATH } };
const clients = {
  fetch: (url) => fetch(url).catch(() => {}),
  'a Node child': (url) => execa('node', ['-e', 'fetch(process.argv[1])', url], bare),
  git: (url) => execa('git', ['ls-remote', url], bare),
};

async function listen(host) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    response.writeHead(404, { connection: 'close' }).end();
  });
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => void server.close());
  return { seen, url: `http://${host}:${(server.address() as AddressInfo).port}/` };
}

test('allows loopback and the registry, and no look-alike', () => {
  const registry = 'https://npm.example.test/path/';
  for (const host of ['LOCALHOST', '[::1]', 'npm.example.test']) expect(isAllowed(host, registry)).toBe(true);
  for (const host of ['api.github.com', 'localhost.example.test']) expect(isAllowed(host, registry)).toBe(false);
});

describe.each(Object.entries(clients))('%s', (_name, request) => {
  test('reaches an allowed listener', async () => {
    const { seen, url } = await listen('127.0.0.1');
    await request(url);
    expect(seen).not.toEqual([]);
  });

  // Only Linux answers on all of 127/8.
  test.runIf(process.platform === 'linux')('is kept from a listener that is off the list', async () => {
    const { seen, url } = await listen('127.0.0.2');
    await request(url);
    expect(takeRefusals()).toEqual(['127.0.0.2']);
    expect(seen).toEqual([]);
  });
});

test.runIf(process.platform === 'linux').each(['https', 'ssh'])('refuses a synchronous git over %s', async (scheme) => {
  const { url } = await listen('127.0.0.2');
  execaSync('git', ['ls-remote', `${url.replace('http', scheme).replace(/^(ssh:.*):\d+/, '$1')}repo`], {
    ...bare,
    timeout: 60_000,
    env: { ...bare.env, GIT_SSH_COMMAND: 'false' },
  });
  expect(takeRefusals()).toEqual(['127.0.0.2']);
});
