import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { textOf } from './tree.js';

/** Serves one package as a git repository on loopback. */
export async function startGitHost(manifest: object) {
  const dir = mkdtempSync(join(tmpdir(), 'git-host-'));
  const git = (args: string[], input?: Buffer) => execFileSync('git', args, { cwd: dir, input });
  writeFileSync(join(dir, 'package.json'), textOf(manifest));
  git(['init', '-q', '-b', 'main']);
  git(['add', '.']);
  git(['-c', 'user.name=a', '-c', 'user.email=a@example.invalid', 'commit', '-qm', 'first']);

  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    requests.push(request.url);
    const isPost = request.method === 'POST';
    response.setHeader('content-type', `application/x-git-upload-pack-${isPost ? 'result' : 'advertisement'}`);
    if (!isPost) response.write('001e# service=git-upload-pack\n0000');
    const flags = isPost ? [] : ['--advertise-refs'];
    response.end(git(['upload-pack', '--stateless-rpc', ...flags, '.'], await buffer(request)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => {
    server.close().closeAllConnections();
    rmSync(dir, { recursive: true });
  };
  return { range: `git+http://127.0.0.1:${server.address().port}/forked.git#main`, requests, stop };
}
