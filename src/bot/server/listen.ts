import { once } from 'node:events';
import type { Server } from 'node:http';
import { messageOf, UserError } from '../../user-error.js';

/** Returns the port, which the system picks when given 0. */
export async function listenOn(server: Server, host: string, port: number): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new UserError(`Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another address or port.`);
  }
  const address = server.address();
  return typeof address === 'object' && address ? address.port : port;
}
