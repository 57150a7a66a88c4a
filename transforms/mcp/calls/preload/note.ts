import { AsyncLocalStorage } from 'node:async_hooks';
import { createHash } from 'node:crypto';
import { NO_CALL, type Note } from '../notes.js';

/** The id of the call that the running code works for. */
export const currentCall = new AsyncLocalStorage<string>();

const LONGEST_TEXT = 2000;
const noted = new Set<string>();
// Some servers send whatever else is written to stdout elsewhere.
const write = process.stdout.write.bind(process.stdout);

/** Only the first of each kind in a call counts: how often a handler tries again is a matter of time. */
export function note<Kind extends keyof Note>(
  kind: Kind,
  value: Note[Kind],
  call = currentCall.getStore() ?? NO_CALL,
): void {
  if (noted.has(`${kind} ${call}`)) return;
  noted.add(`${kind} ${call}`);
  try {
    write(`\n${JSON.stringify({ sdkshift: { call, [kind]: value } }, asJson)}\n`);
  } catch {
    // A value that holds itself goes unnoted, and the program goes on.
  }
}

/** Keeps apart what JSON would make the same, such as a date and its text. */
function asJson(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  if (original instanceof Date || original instanceof URL) return `${original.constructor.name}(${value})`;
  if (original instanceof Map || original instanceof Set) return { [original.constructor.name]: [...original] };
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)))
    return `${typeof value}(${value})`;
  if (typeof value !== 'string' || value.length <= LONGEST_TEXT) return value;
  return `${value.slice(0, LONGEST_TEXT)}… ${createHash('sha256').update(value).digest('hex')}`;
}

/** Has `watch` see each call of a method first. It may change the arguments in place. */
export function before(owner: object, name: string, watch: (args: unknown[], self: unknown) => void): void {
  const method: unknown = Reflect.get(owner, name);
  if (typeof method !== 'function') return;
  Reflect.set(owner, name, watched(method, watch));
}

/** A proxy keeps the function's length, name and properties, which callers may go by. */
export function watched<T extends object>(method: T, watch: (args: unknown[], self: unknown) => void): T {
  return new Proxy(method, {
    apply(target, self, args) {
      watch(args, self);
      return typeof target === 'function' ? Reflect.apply(target, self, args) : undefined;
    },
  });
}
