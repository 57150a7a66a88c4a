import type { Code } from '../../kit/edits.js';
import type { RuleContext } from '../../kit/js/rule.js';
import type { Node } from '../../kit/js/syntax/nodes.js';
import { fileAndLineOf, noFactory, type Refusal } from '../entries/refusal.js';
import { type Effects, effectsOf } from './effects.js';

/** What an entry asks for. */
export interface FactoryNeed {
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
  readonly outerNames: readonly Node[];
  /** The code that it runs, where that stands today. */
  readonly code: readonly Node[];
  readonly effects?: Effects;
  /** Old code that will call the new function too, and must have it in scope. */
  readonly sharedWith?: Node;
  /** Tells the code that builds the server that this entry will be rewritten. Call it before any factory is printed. */
  commit?(): void;
  /** An expression for a line with this indentation. A new function that it names goes above `place`, if it must move. */
  print(context: RuleContext, indent: string, place: Node): Code;
}

/** The effects of a factory's code. Refuses code that would do again what the program does once today. */
export function repeatableEffectsOf(code: readonly Node[], { lifetime }: FactoryNeed, cleansUp = false): Effects {
  const effects = effectsOf(code);
  if (lifetime === 'request') return effects;
  const refuse = (node: Node | undefined, what: string): void => {
    if (node) throw noFactory(`Building the server ${what} (${fileAndLineOf(node)}), which each call would do again`);
  };
  refuse(effects.listens, 'opens a port');
  if (lifetime !== 'session') refuse(effects.accumulates, 'changes a count, a list or a flag outside it');
  if (lifetime === 'connection') return effects;
  if (!cleansUp) refuse(effects.timer, 'starts a timer or a watcher');
  refuse(effects.hook, 'adds a listener to the process');
  if (lifetime === 'session') return effects;
  refuse(effects.overwrites, 'overwrites a variable outside it');
  refuse(effects.state[0], 'creates state that all requests share today');
  refuse(effects.resource, 'creates an object that all requests share today');
  return effects;
}

/** A server that is built up front as well, for some other use, would start its timer twice. */
export function checkNoSecondTimer({ timer }: Effects, use: Node | undefined): void {
  if (!use || !timer) return;
  throw noFactory(
    `Building the server starts a timer (${fileAndLineOf(timer)}), and ${fileAndLineOf(use)} needs a server of its own`,
  );
}

export const strayUse = (use: Node): Refusal =>
  noFactory(`${fileAndLineOf(use)} uses the server apart from the code that builds it`);

export const isBuiltInRoute = ({ lifetime }: FactoryNeed): boolean => lifetime === 'request' || lifetime === 'session';

export const wrapperKeysOf = ({ via }: Pick<FactoryNeed, 'via'>): string[] => (via ? [via.key] : []);
