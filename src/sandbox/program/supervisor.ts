// Runs inside the sandbox: starts the program, relays HTTP requests to it, and tells when it has nothing left to do.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  BEACON_FOLDER,
  type Beacon,
  CHANNEL_FD,
  type FetchRequest,
  type Listener,
  POLL_MS,
  type SupervisorMessage,
} from './messages.js';

/** Set with `--no-sandbox`, where /proc is missing or shows the whole machine. */
const beaconFolder = process.env[BEACON_FOLDER];
const channel = new Socket({ fd: CHANNEL_FD });
const [file = '', ...args] = process.argv.slice(2);

spawn(file, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
createInterface({ input: channel })
  .on('line', (line) => relay(JSON.parse(line)))
  .on('close', () => process.exit());
if (beaconFolder) watchBeacons(beaconFolder);
else watchForIdleness();

function send(message: SupervisorMessage): void {
  channel.write(`${JSON.stringify(message)}\n`);
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

function beaconsIn(folder: string): Beacon[] {
  const texts = readdirSync(folder).map((name) => (name.endsWith('.json') ? readOrEmpty(`${folder}/${name}`) : ''));
  return texts.filter(Boolean).map((text) => JSON.parse(text));
}

function watchBeacons(folder: string): void {
  setInterval(() => {
    const quiet = beaconsIn(folder).map(({ quietMs }) => quietMs);
    if (quiet.length > 0) send({ idleMs: Math.min(...quiet) });
  }, POLL_MS);
}

function listeners(): Listener[] {
  const all = beaconFolder ? beaconsIn(beaconFolder).flatMap((beacon) => beacon.listeners) : listenersOfSandbox();
  return all.sort((a, b) => a.port - b.port);
}

/** The sandbox has a network of its own, so every listener in it is the program's. */
function listenersOfSandbox(): Listener[] {
  const listening = /^\s*\d+: (\w+):(\w+) \S+ 0A /gm;
  return ['tcp', 'tcp6']
    .flatMap((table) => [...readOrEmpty(`/proc/net/${table}`).matchAll(listening)])
    .map(([, address = '', port = '']) => ({
      host: /^0{24}01000000$/.test(address) ? '::1' : '127.0.0.1',
      port: Number.parseInt(port, 16),
    }));
}

async function relay({ id, port, path, method, headers, body }: FetchRequest): Promise<void> {
  while (listeners().length === 0) await sleep(POLL_MS / 4);
  const named = listeners().filter((listener) => listener.port === port);
  let reply: IncomingMessage | undefined;
  try {
    for (const listener of named.length > 0 ? named : listeners()) {
      const options = { ...listener, path, method, headers: { host: `localhost:${listener.port}`, ...headers } };
      const outgoing = request({ ...options, agent: false }).on('error', () => {});
      const [answer] = await once(outgoing.end(Buffer.from(body, 'base64')), 'response').catch(() => []);
      reply = answer ?? reply;
      if (reply && reply.statusCode !== 404) break;
    }
    if (!reply) return;
    const pairs = Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]);
    send({ id, status: reply.statusCode ?? 500, headers: pairs });
    for await (const chunk of reply) send({ id, chunk: chunk.toString('base64') });
  } catch {
    // A reply that breaks off ends like any other.
  } finally {
    send({ id, end: true });
  }
}

/** A program that is starved of the processor is runnable, not idle, so a busy host cannot make it look silent. */
function watchForIdleness(): void {
  let [lastTicks, idleMs] = [0, 0];
  setInterval(() => {
    const threads = readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name) && Number(name) !== process.pid)
      .flatMap(threadsOf);
    const ticks = threads.reduce((sum, fields) => sum + Number(fields[11] ?? 0) + Number(fields[12] ?? 0), 0);
    const isBusy = ticks !== lastTicks || threads.some(([state]) => state === 'R' || state === 'D');
    [lastTicks, idleMs] = [ticks, isBusy ? 0 : idleMs + POLL_MS];
    if (!isBusy) send({ idleMs });
  }, POLL_MS);
}

/** The fields of each thread's `stat`, from its state on. */
function threadsOf(pid: string): string[][] {
  try {
    return readdirSync(`/proc/${pid}/task`).map((thread) =>
      readOrEmpty(`/proc/${pid}/task/${thread}/stat`).replace(/.*\) /s, '').split(' '),
    );
  } catch {
    return [];
  }
}
