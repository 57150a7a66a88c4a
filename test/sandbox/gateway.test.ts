import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { withGateway } from '../../src/sandbox/gateway.js';

it("tunnels to a configured host through the operator's proxy, and to no other", async () => {
  const seen = [];
  const upstream = createServer().on('connect', ({ url, headers }, socket) => {
    seen.push([url, headers['proxy-authorization']]);
    socket.end('HTTP/1.1 200 OK\r\n\r\n');
  });
  await once(upstream.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void upstream.close());
  const { port } = upstream.address();
  // Both targets name the mock's own port, and the mock only takes notes.
  const [configured, other] = [`localhost:${port}`, `127.0.0.1:${port}`];
  const routes = { allowed: [new URL(`https://${configured}`)], proxyFor: () => new URL(`http://me:p%40ss@${other}`) };

  await withGateway(routes, async ({ url, refused }) => {
    const status = async (path) => {
      const [reply, socket] = await once(request(url, { method: 'CONNECT', path }).end(), 'connect');
      socket.destroy();
      return reply.statusCode;
    };
    expect([await status(configured), await status(other), [...refused]]).toEqual([200, 403, [other]]);
  });
  expect(seen).toEqual([[configured, `Basic ${btoa('me:p@ss')}`]]);
});

it('drops a tunnel whose caller has gone by the time the host answers', async () => {
  const upstream = createServer();
  await once(upstream.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void upstream.close());
  const host = `127.0.0.1:${upstream.address().port}`;
  const routes = { allowed: [new URL(`https://${host}`)], proxyFor: () => new URL(`http://${host}`) };

  const [, socket] = await withGateway(routes, ({ url }) => {
    request(url, { method: 'CONNECT', path: host })
      .on('error', () => undefined)
      .end();
    return once(upstream, 'connect');
  });
  socket.write('HTTP/1.1 200 OK\r\n\r\n');
  await once(socket.resume(), 'end');
  expect(socket.readableEnded).toBe(true);
  socket.destroy();
});
