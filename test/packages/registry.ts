import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { textOf } from './tree.js';

function writeTree(dir: string, files: Record<string, string | object>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), textOf(content));
  }
}

/** An npm registry on loopback. With a token, it refuses requests without it. */
export async function startRegistry(token?: string, cacheControl = 'no-cache') {
  const packages = new Map();
  const tarballs = new Map();
  const requests: { path: string; authorization?: string }[] = [];
  /** Answers in the registry's place when it returns true. */
  let fault = (_request: IncomingMessage, _response: ServerResponse): boolean => false;
  const server = createServer((request, response) => {
    if (fault(request, response)) return;
    const path = decodeURIComponent(request.url?.slice(1) ?? '');
    requests.push({ path, authorization: request.headers.authorization });
    if (token && request.headers.authorization !== `Bearer ${token}`) return void response.writeHead(401).end('{}');
    if (tarballs.has(path)) return void response.end(tarballs.get(path));
    response.writeHead(packages.has(path) ? 200 : 404, {
      'content-type': 'application/json',
      'cache-control': cacheControl,
    });
    response.end(JSON.stringify(packages.get(path) ?? { error: 'Not found' }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  function publish(
    manifest: { name: string; version: string; [key: string]: unknown },
    files = {},
    time = '2020-01-01T00:00:00.000Z',
  ) {
    const { name, version } = manifest;
    const dir = mkdtempSync(join(tmpdir(), 'pack-'));
    writeTree(join(dir, 'package'), { ...files, 'package.json': manifest });
    const bytes = execFileSync('tar', ['-cz', '-C', dir, 'package']);
    rmSync(dir, { recursive: true });
    const path = `${name}/-/${name.replace(/.*\//, '')}-${version}.tgz`;
    tarballs.set(path, bytes);
    const dist = {
      tarball: url + path,
      shasum: createHash('sha1').update(bytes).digest('hex'),
      integrity: `sha512-${createHash('sha512').update(bytes).digest('base64')}`,
    };
    const known = packages.get(name);
    packages.set(name, {
      name,
      'dist-tags': { latest: version },
      versions: { ...known?.versions, [version]: { ...manifest, dist } },
      time: { ...known?.time, [version]: time },
    });
  }

  const failWith = (answer: typeof fault) => {
    fault = answer;
  };
  return { url, requests, publish, failWith, stop: () => server.close().closeAllConnections() };
}
