// Loaded into a server in the sandbox, under either SDK. It notes what each handler is given and does, and changes neither.
import Module, { type LoadHook, register } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { CALL_ID } from '../notes.js';
import { watchReflection, watchRepository, watchRequests } from './effects.js';
import { before, currentCall, note, watched } from './note.js';

const SDK_FILE = /\/@modelcontextprotocol\/(?:sdk|server)\/dist\//;
const CLASS = /^(?:export )?(?:class|var) (Protocol|McpServer)\b/gm;
const WATCH = 'sdkshift.watch';
const REGISTERS = ['tool', 'prompt', 'resource', 'registerTool', 'registerPrompt', 'registerResource'];

/** The SDK's files are named differently in each release, so a file is known by the class that it declares. */
function withWatch(source: string): string {
  const calls = [...source.matchAll(CLASS)].map(
    ([, name]) => `globalThis[Symbol.for('${WATCH}')]?.(${name}.prototype);`,
  );
  return [source, ...calls].join('\n;');
}

/** Node loads this file a second time for this hook, in another thread. */
export const load: LoadHook = async (url, context, next) => {
  const loaded = await next(url, context);
  const { source, format } = loaded;
  if (!source || !SDK_FILE.test(url) || format === 'json') return loaded;
  return { ...loaded, source: withWatch(typeof source === 'string' ? source : new TextDecoder().decode(source)) };
};

function watchClass(prototype: object): void {
  watchReflection(prototype);
  for (const name of REGISTERS) {
    before(prototype, name, (args) => {
      const handler = args.at(-1);
      if (typeof handler === 'function') args[args.length - 1] = watched(handler, noteArguments);
    });
  }
  const onRequest: unknown = Reflect.get(prototype, '_onrequest');
  if (typeof onRequest !== 'function') return;
  Reflect.set(prototype, '_onrequest', function (this: unknown, ...args: unknown[]): unknown {
    const call: unknown = Object(args[0]).params?._meta?.[CALL_ID];
    const handle = (): unknown => Reflect.apply(onRequest, this, args);
    return typeof call === 'string' ? currentCall.run(call, handle) : handle();
  });
}

/** The last argument is the SDK's context. Before it come a tool's or prompt's input, or a template's variables. */
function noteArguments(args: unknown[]): void {
  if (currentCall.getStore()) note('given', args.at(-2) ?? {});
}

if (isMainThread) {
  Reflect.set(globalThis, Symbol.for(WATCH), watchClass);
  register(import.meta.url);
  before(Module.prototype, '_compile', (args) => {
    if (SDK_FILE.test(String(args[1]))) args[0] = withWatch(String(args[0]));
  });
  watchRequests();
  watchRepository();
}
