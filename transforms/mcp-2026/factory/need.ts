import type { Code } from '../../kit/edits.js';
import type { Node } from '../../kit/syntax.js';
import { noFactory, placeOf } from '../refusal.js';
import type { Effects } from './effects.js';

/** What an entry asks for. */
export interface Need {
  /** The expression whose server the entry connects. */
  readonly server: Node;
  /** Set when `server` is an object that wraps the server: the field that holds it, and the code that reads it. */
  readonly via?: { readonly key: string; readonly access: string };
  /** How long that server lives today. A factory serves one stdio connection, or one HTTP request. */
  readonly lifetime: 'connection' | 'request' | 'session' | 'process';
  /** The code that the rewrite of the entry removes. */
  readonly released: readonly Node[];
  /** The name of the Node response, on whose end a server can be cleaned up. */
  readonly response?: Node;
}

/** A factory that has been proved safe. Nothing is edited until it is printed. */
export interface Factory {
  /** The names, and `this`, that its code needs from the place where it is printed. */
  readonly needs: readonly Node[];
  /** The code that it runs, where that stands today. */
  readonly code: readonly Node[];
  readonly effects?: Effects;
  /** Old code that will call the new function too, and must have it in scope. */
  readonly sharedWith?: Node;
  /** Tells the code that builds the server that this entry will be rewritten. Call it before any factory is printed. */
  commit(): void;
  /** An expression for a line with this indentation. A new function that it names goes above `place`, if it must move. */
  print(indent: string, place: Node): Code;
}

/** Refuses a factory that would do again what the program does once today. */
export function checkRepeatable(effects: Effects, { lifetime }: Need, cleansUp = false): void {
  if (lifetime === 'request') return;
  const refuse = (node: Node | undefined, what: string): void => {
    if (node) throw noFactory(`Building the server ${what} (${placeOf(node)}), which each call would do again`);
  };
  refuse(effects.listens, 'opens a port');
  if (lifetime !== 'session') refuse(effects.accumulates, 'changes a count, a list or a flag outside it');
  if (lifetime === 'connection') return;
  if (!cleansUp) refuse(effects.timer, 'starts a timer or a watcher');
  refuse(effects.hook, 'adds a listener to the process');
  if (lifetime === 'session') return;
  refuse(effects.overwrites, 'overwrites a variable outside it');
  refuse(effects.state[0], 'creates state that all requests share today');
  refuse(effects.resource, 'creates an object that all requests share today');
}

export const keysOf = ({ via }: Pick<Need, 'via'>): string[] => (via ? [via.key] : []);
