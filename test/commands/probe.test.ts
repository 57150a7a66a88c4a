import { resolve } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { build, listen, migrated, unmigrated } from '../transforms/mcp-2026/servers.js';

const probe = (...args: string[]) =>
  execa(process.execPath, [resolve('dist/cli.js'), 'probe', '--timeout', '120', ...args], {
    reject: false,
    env: { NO_COLOR: '1' },
  });

async function failures(...args: string[]) {
  const { stdout, exitCode } = await probe('--json', ...args);
  return [exitCode, JSON.parse(stdout).probes.flatMap(({ id, status }) => (status === 'failed' ? id : []))];
}

describe('over HTTP', () => {
  test('passes a migrated server, and calls none of its tools', async () => {
    const onCall = vi.fn();
    const [handler, methods] = [migrated(() => build(['wipe'], onCall)), new Set()];
    const url = await listen((req, res) => {
      methods.add(req.headers['mcp-method']);
      handler(req, res);
    });
    expect(await probe(url)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('speaks 2026-07-28, and still'),
    });
    expect(onCall).not.toHaveBeenCalled();
    expect(methods).not.toContain('tools/call');
  });

  test('fails a server that was not migrated', async () => {
    expect(await failures(await listen(unmigrated))).toEqual([1, ['discover']]);
  });

  test('fails a server that turns 2025 clients away', async () => {
    expect(await failures(await listen(migrated(undefined, { legacy: 'reject' })))).toEqual([1, ['legacy']]);
  });

  test('names each thing that a server gets wrong', async () => {
    const handler = migrated();
    const url = await listen((req, res) => {
      res.setHeader('mcp-session-id', 'left-over');
      if (req.method === 'GET') return void res.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n');
      if (req.headers['mcp-protocol-version'] === '2026-07-28') req.headers['mcp-method'] ??= 'tools/list';
      handler(req, res);
    });
    expect(await failures(url)).toEqual([1, ['no-session', 'method-missing', 'get']]);
  });

  test('asks for credentials, and sends those it is given', async () => {
    const handler = migrated();
    const url = await listen((req, res) =>
      req.headers['x-key'] === 'k' ? handler(req, res) : res.writeHead(401).end(),
    );
    expect(await probe(url)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/401.*--header/) });
    expect(await failures(url, '-H', 'X-Key: k')).toEqual([0, []]);
  });

  test('follows no redirect, and says when the URL is no MCP endpoint', async () => {
    const elsewhere = vi.fn();
    const location = await listen(elsewhere);
    expect((await probe(await listen((_, res) => res.writeHead(307, { location }).end()))).stderr).toContain(
      'redirects to',
    );
    expect(elsewhere).not.toHaveBeenCalled();
    expect((await probe(await listen((_, res) => res.writeHead(404).end()))).stderr).toContain(
      'is not an MCP endpoint',
    );
  });
});

describe('over stdio', () => {
  const server = (start: string) => [
    '--',
    process.execPath,
    '-e',
    `const { McpServer } = require('@modelcontextprotocol/server');
     const { serveStdio, StdioServerTransport } = require('@modelcontextprotocol/server/stdio');
     const build = () => new McpServer({ name: 'probed', version: '1.0.0' });
     ${start}`,
  ];

  test('passes a migrated server and fails one that was not', async () => {
    expect(await failures(...server('serveStdio(build)'))).toEqual([0, []]);
    expect(await failures(...server('build().connect(new StdioServerTransport())'))).toEqual([1, ['discover']]);
  });

  test('shows why a command ended', async () => {
    const { stderr, exitCode } = await probe(
      '--',
      process.execPath,
      '-e',
      'console.error("Set TOKEN"); process.exit(3)',
    );
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/exited with code 3.*\nSet TOKEN/)]);
    expect((await probe('--', './no-such-server')).stderr).toContain('was not found');
  });
});

test('a target that is neither a URL nor a command after -- is wrong use', async () => {
  expect(await probe('localhost:3000/mcp')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('http://') });
});
