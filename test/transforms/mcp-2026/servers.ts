import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';

export function build(tools = ['wipe'], onCall = () => {}) {
  const server = new McpServer({ name: 'probed', version: '1.0.0' });
  for (const name of tools) {
    server.registerTool(name, {}, async () => {
      onCall();
      return { content: [] };
    });
  }
  return server;
}

export const migrated = (
  factory: Parameters<typeof createMcpHandler>[0] = () => build(),
  options = {},
): RequestListener => toNodeHandler(createMcpHandler(factory, options));

export const unmigrated: RequestListener = async (req, res) => {
  const transport = new NodeStreamableHTTPServerTransport();
  await build().connect(transport);
  await transport.handleRequest(req, res);
};

/** Listens on loopback until the test ends. */
export async function listen(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
}
