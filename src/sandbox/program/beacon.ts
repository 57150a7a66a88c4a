// Loaded into each Node process of a program that runs with `--no-sandbox`. There the supervisor cannot learn from the
// system which listeners and threads are the program's, and it must never ask one that is not.
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { Server } from 'node:net';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { BEACON_FOLDER, type Beacon, POLL_MS } from './messages.js';

/** More than the timer below takes. */
const BUSY_MICROSECONDS = 10_000;
const LOOPBACK_OF: Readonly<Record<string, string>> = {
  '0.0.0.0': '127.0.0.1',
  '127.0.0.1': '127.0.0.1',
  '::': '127.0.0.1',
  '::1': '::1',
};
const folder = process.env[BEACON_FOLDER];
if (folder && isMainThread) signalIn(join(folder, `${process.pid}.json`));

function signalIn(file: string): void {
  const servers = new Set<Server>();
  Server.prototype.listen = new Proxy(Server.prototype.listen, {
    apply(listen, server: Server, args) {
      servers.add(server);
      return Reflect.apply(listen, server, args);
    },
  });

  let [lastUsed, quietMs] = [0, 0];
  const signal = (): void => {
    const { user, system } = process.cpuUsage();
    quietMs = user + system - lastUsed > BUSY_MICROSECONDS ? 0 : quietMs + POLL_MS;
    lastUsed = user + system;
    const listeners = [...servers].flatMap((server) => {
      const address = server.address();
      if (!address || typeof address === 'string') return [];
      const host = LOOPBACK_OF[address.address];
      return host ? { host, port: address.port } : [];
    });
    const beacon: Beacon = { quietMs, listeners };
    writeFileSync(`${file}.new`, JSON.stringify(beacon));
    renameSync(`${file}.new`, file);
  };
  signal();
  setInterval(signal, POLL_MS).unref();
  process.on('exit', () => rmSync(file, { force: true }));
}
