import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { authenticate, authorize, findRepo } from '../auth.js';
import { HttpError } from '../http.js';
import { followBranches } from '../pull-life.js';
import type { State } from '../state.js';
import { GIT_ENV } from './store.js';

export const GIT_PATH = /^\/([^/]+\/[^/]+?)(?:\.git)?(\/info\/refs|\/git-upload-pack|\/git-receive-pack)$/;

/** Git's smart protocol, by way of `git http-backend`. */
export async function serveGit(
  state: State,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const [, name = '', service = ''] = GIT_PATH.exec(url.pathname) ?? [];
  const pushing = url.href.endsWith('git-receive-pack');
  if (!request.headers.authorization) {
    throw new HttpError(401, 'Requires authentication', { headers: { 'www-authenticate': 'Basic realm="GitHub"' } });
  }
  const caller = authenticate(state, request.headers.authorization);
  const repo = findRepo(state, name);
  authorize(caller, repo, pushing ? 'contents:write' : 'contents:read');
  if (!pushing && request.method === 'GET') state.clones.push(name);

  const backend = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...GIT_ENV,
      GIT_PROJECT_ROOT: repo.dir,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol']?.toString(),
      PATH_INFO: service,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    },
  });
  // A client that is killed mid-request must not leave the backend waiting for input.
  request
    .on('close', () => backend.stdin.end())
    .pipe(backend.stdin)
    .on('error', () => request.resume());
  const [output] = await Promise.all([buffer(backend.stdout), once(backend, 'close')]);
  if (pushing && request.method === 'POST') followBranches(state, repo, caller.account);

  const split = output.indexOf('\r\n\r\n');
  const lines = output.toString('latin1', 0, split).split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(split + 4));
}
