// Runs in the sandbox: serves on stdio the server that a module exports, for a repository that starts none itself.
import { createInterface } from 'node:readline';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

interface Transport {
  start(): Promise<void>;
  send(message: unknown): Promise<void>;
  close(): Promise<void>;
  onmessage?(message: unknown): void;
}

/** `Server` or `McpServer`, of either SDK. */
interface Server {
  connect(transport: Transport): Promise<void>;
}

const FACTORY = /^(?:(?:create|build|make|get|new)\w*Server|default)$/i;

const at = (value: unknown, key: string): unknown => Reflect.get(Object(value), key);

function isFreeServer(value: unknown): value is Server {
  const inner = at(value, 'getClientCapabilities') ? value : at(value, 'server');
  return (
    typeof at(value, 'connect') === 'function' && Boolean(at(inner, 'getClientCapabilities')) && !at(inner, 'transport')
  );
}

async function serverIn(exports: readonly [string, unknown][]): Promise<Server | undefined> {
  const ready = exports.map(([, value]) => value).find(isFreeServer);
  if (ready) return ready;
  for (const [name, value] of exports) {
    if (typeof value !== 'function' || value.length > 0 || !FACTORY.test(name)) continue;
    const built: unknown = await value();
    const server = [built, at(built, 'server')].find(isFreeServer);
    if (server) return server;
  }
  return undefined;
}

// The module is not to take its own path for an argument.
const [file = ''] = process.argv.splice(2);
const loaded: Record<string, unknown> = await import(pathToFileURL(file).href);
await setImmediate();
// What CommonJS exports is under `default`.
const server = await serverIn([loaded, Object(loaded.default)].flatMap((each) => Object.entries(each)));
if (!server) throw new Error('The module exports no server.');

const transport: Transport = {
  async start() {
    createInterface({ input: process.stdin }).on('line', (line) => transport.onmessage?.(JSON.parse(line)));
  },
  async send(message) {
    process.stdout.write(`\n${JSON.stringify(message)}\n`);
  },
  async close() {},
};
await server.connect(transport);
