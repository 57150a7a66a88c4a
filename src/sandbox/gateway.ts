import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import { request as secureRequest } from 'node:https';
import { connect } from 'node:net';
import { type Duplex, pipeline, type Readable, type Writable } from 'node:stream';

export interface Gateway {
  /** What a child is given as its HTTP and HTTPS proxy. */
  readonly url: string;
  /** The hosts that it asked for and was refused. */
  readonly refused: ReadonlySet<string>;
  /** What went wrong, for each address whose last try met an outage. Inside TLS, only a failure to connect shows. */
  readonly unanswered: ReadonlyMap<string, string>;
}

export interface Routes {
  readonly allowed: readonly URL[];
  /** The operator's own proxy for a host, if it has one. */
  proxyFor(target: URL): URL | undefined;
}

/**
 * Lends `use` a loopback proxy that leads to the allowed hosts only. Reading a repository's files cannot show where an
 * install would go, as any package in the registry may depend on a URL.
 */
export async function withGateway<T>(routes: Routes, use: (gateway: Gateway) => Promise<T>): Promise<T> {
  const refused = new Set<string>();
  const unanswered = new Map<string, string>();
  const tunnels = new Set<Duplex>();
  const admit = (address: string): URL | undefined => {
    const target = URL.canParse(address) ? new URL(address) : undefined;
    if (target && routes.allowed.some((url) => endpoint(url) === endpoint(target))) return target;
    refused.add(target?.host ?? 'an invalid address');
    return undefined;
  };

  const server = createServer((incoming, response) => {
    const target = admit(incoming.url ?? '');
    if (!target) return void response.writeHead(403).end();
    const { method, headers } = incoming;
    const proxy = routes.proxyFor(target);
    const outgoing = proxy
      ? viaProxy(proxy, method, target.href, headers)
      : (target.protocol === 'https:' ? secureRequest : request)(target, { method, headers });
    outgoing.on('response', (reply) => {
      const { statusCode = 502 } = reply;
      if (statusCode >= 500 || statusCode === 408 || statusCode === 429)
        unanswered.set(target.href, `status ${statusCode}`);
      else unanswered.delete(target.href);
      relay(reply, response.writeHead(statusCode, reply.headers));
    });
    outgoing.on('error', () => {
      if (!response.headersSent) unanswered.set(target.href, 'no answer');
      response.destroy();
    });
    incoming.pipe(outgoing);
  });

  server.on('connect', async (incoming: IncomingMessage, client: Duplex, head: Buffer) => {
    tunnels.add(client.on('error', ignore));
    const target = admit(`https://${incoming.url}`);
    const remote = target && (await dial(target, routes.proxyFor(target)).catch(ignore));
    if (target && remote) unanswered.delete(target.href);
    else if (target) unanswered.set(target.href, 'no connection');
    if (!remote) return void client.end(`HTTP/1.1 ${target ? '502 Bad Gateway' : '403 Forbidden'}\r\n\r\n`);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    remote.write(head);
    relay(remote, client);
    relay(client, remote);
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  try {
    return await use({ url: `http://127.0.0.1:${typeof address === 'object' && address?.port}`, refused, unanswered });
  } finally {
    for (const tunnel of tunnels) tunnel.destroy();
    server.close().closeAllConnections();
  }
}

/** The variables by which programs learn of a proxy. */
export function proxyVariables(url: string): Record<string, string> {
  return { HTTP_PROXY: url, HTTPS_PROXY: url, http_proxy: url, https_proxy: url };
}

function ignore(): undefined {}

/** A manager may hang up while the registry is being reached, and newer Node throws at a pipe to a closed stream. */
function relay(from: Readable, to: Writable): void {
  if (to.destroyed || to.closed) from.destroy();
  else pipeline(from, to, ignore);
}

function portOf(url: URL): number {
  return Number(url.port || (url.protocol === 'https:' ? 443 : 80));
}

function endpoint(url: URL): string {
  return `${url.hostname}:${portOf(url)}`;
}

async function dial(target: URL, proxy: URL | undefined): Promise<Duplex | undefined> {
  if (!proxy) {
    const socket = connect(portOf(target), target.hostname.replace(/^\[|\]$/g, ''));
    await once(socket, 'connect');
    return socket;
  }
  const host = endpoint(target);
  const [reply, socket] = await once(viaProxy(proxy, 'CONNECT', host, { host }).end(), 'connect');
  return reply.statusCode === 200 ? socket : void socket.destroy();
}

function viaProxy(
  proxy: URL,
  method: string | undefined,
  path: string,
  headers: IncomingMessage['headers'],
): ReturnType<typeof request> {
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64');
  return (proxy.protocol === 'https:' ? secureRequest : request)(proxy.origin, {
    method,
    path,
    headers: { ...headers, ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }) },
  });
}
