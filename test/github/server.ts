import { createHash } from 'node:crypto';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { authenticate, authorize, findRepo } from './auth.js';
import { GIT_PATH, serveGit } from './git/http.js';
import { found, HttpError, ok, type Reply } from './http.js';
import { checkRequest, describe, type Endpoint } from './openapi.js';
import { graphql, mutationOf } from './routes/graphql.js';
import { routes } from './routes/index.js';
import { accountOf, type Caller, fullName, type ServedRequest, type State } from './state.js';

/** It may give another reply. */
export type Hook = (request: ServedRequest) => Promise<Reply | undefined>;

export interface Hooks {
  /** Run when a request has arrived. One that replies keeps it from taking effect. */
  readonly before: ReadonlySet<Hook>;
  /** Run when a request has taken effect and before its caller hears of it. */
  readonly after: ReadonlySet<Hook>;
}

type Head = Pick<IncomingMessage, 'method' | 'headers'>;

const API_VERSIONS = ['2022-11-28'];

let endpoints: Endpoint[] | undefined;

export function createGitHubServer(state: State, hooks: Hooks): Server {
  const server = createServer(async (request, response) => {
    try {
      const url = new URL(state.url + request.url);
      if (url.pathname === '/_requests') send(response, ok(state.requests));
      else if (GIT_PATH.test(url.pathname)) await serveGit(state, url, request, response);
      else send(response, await serveRest(state, hooks, url, request, await text(request)));
    } catch (error) {
      send(response, failure(error));
    }
  });
  // Closing an idle connection races with a client that reuses it, on a loaded machine.
  server.keepAliveTimeout = 0;
  return server;
}

/** The API without a socket, for tests that make many thousands of calls. */
export function createGitHubFetch(state: State, hooks: Hooks) {
  return async (url: string, { method, headers, body = '' }: Head & { body?: string }): Promise<Response> => {
    const reply = await serveRest(state, hooks, new URL(url), { method, headers }, body);
    const content = [204, 304].includes(reply.status) ? null : serialize(reply.body).toString();
    const init = { status: reply.status, headers: { 'content-type': 'application/json', ...reply.headers } };
    return Object.defineProperty(new Response(content, init), 'url', { value: url });
  };
}

async function serveRest(state: State, hooks: Hooks, url: URL, request: Head, body: string): Promise<Reply> {
  const served: ServedRequest = { method: request.method ?? '', path: decodeURIComponent(url.pathname), status: 0 };
  const mutation = served.path === '/graphql' && mutationOf(body);
  if (mutation) served.mutation = mutation;
  let reply: Reply | undefined;
  for (const hook of [...hooks.before]) reply = (await hook(served)) ?? reply;
  try {
    reply ??= conditional(request, dispatch(state, url, request, body));
  } catch (error) {
    reply = failure(error);
  }
  served.status = reply.status;
  state.requests.push(served);
  for (const hook of [...hooks.after]) reply = (await hook(served)) ?? reply;
  served.status = reply.status;
  return reply;
}

function dispatch(state: State, url: URL, request: Head, text: string): Reply {
  // GitHub also takes a repository by id, though its description leaves that out.
  const path = url.pathname.replace(
    /^\/repositories\/(\d+)/,
    (_, id) => `/repos/${fullName(found(state.repos.find((repo) => repo.id === Number(id))))}`,
  );
  const version = request.headers['x-github-api-version']?.toString();
  state.apiVersions.add(version);
  if (version && !API_VERSIONS.includes(version)) throw new HttpError(400, `API version ${version} is not supported.`);
  const line = `${request.method} ${path}`;
  if (line === 'POST /graphql') return graphql(state, authenticate(state, request.headers.authorization), text);
  endpoints ??= describe(routes);
  const endpoint = endpoints.find(({ pattern }) => pattern.test(line));
  if (!endpoint) throw new HttpError(404, `Not Found: the local GitHub has no route for ${line}`);
  const { route, pattern, operation } = endpoint;

  const isAnonymous = route.needs === 'nothing' && !request.headers.authorization;
  const caller: Caller = isAnonymous
    ? { kind: 'user', account: accountOf(state, 'ghost') }
    : authenticate(state, request.headers.authorization);
  if (route.needs === 'app' && caller.kind !== 'app') throw new HttpError(401, 'A JSON web token could not be decoded');
  if (route.needs !== 'app' && caller.kind === 'app') throw new HttpError(401, 'Bad credentials');
  if (caller.kind === 'installation' && !operation['x-github'].enabledForGitHubApps) {
    throw new HttpError(403, 'Resource not accessible by integration');
  }

  const groups = Object.entries(pattern.exec(line)?.groups ?? {});
  const params = Object.fromEntries(groups.map(([name, value]) => [name, decodeURIComponent(value)]));
  const query = Object.fromEntries(url.searchParams);
  const body = parseBody(text);
  const call = {
    state,
    caller,
    url,
    query,
    body: body ?? {},
    accept: request.headers.accept ?? '',
    param: (name: string) => params[name] ?? '',
    get repo() {
      return findRepo(state, `${params.owner}/${params.repo}`);
    },
  };
  if (route.needs.includes(':')) authorize(caller, call.repo, route.needs);
  checkRequest(operation, { ...query, ...params }, body);
  return route.handle(call);
}

function parseBody(text: string): unknown {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    throw new HttpError(400, 'Problems parsing JSON');
  }
}

function conditional(request: Head, reply: Reply): Reply {
  if (request.method !== 'GET' || reply.status !== 200) return reply;
  // An ETag holds for one token only.
  const etag = `W/"${createHash('sha256')
    .update(request.headers.authorization ?? '')
    .update(serialize(reply.body))
    .digest('hex')}"`;
  if (request.headers['if-none-match'] === etag) return { status: 304, headers: { etag } };
  return { ...reply, headers: { ...reply.headers, etag } };
}

function failure(error: unknown): Reply {
  if (error instanceof HttpError) return error.reply;
  console.error('The local GitHub failed:', error);
  return { status: 500, body: { message: String(error) } };
}

const serialize = (body: unknown): Buffer | string => (Buffer.isBuffer(body) ? body : (JSON.stringify(body) ?? ''));

function send(response: ServerResponse, { status, body, headers }: Reply): void {
  const type = Buffer.isBuffer(body) ? 'application/vnd.github.raw' : 'application/json';
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, ...headers }).end(serialize(body));
}
