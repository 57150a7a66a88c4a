import type * as t from '@babel/types';
import { remembered } from '../../../lazily.js';
import type { Provided } from '../../../migration.js';
import type { Call, FunctionNode, Node } from '../../syntax/nodes.js';
import { fileOf, type SourceFile } from '../../syntax/source-file.js';
import type { Flow } from './flow.js';
import type { Frame } from './frames.js';

/** One thing that an expression may hold. Promises are seen through. */
export type Value = External | Written | Instance | Described | Collection | Module | Unknown;

/**
 * A value from outside the repository, named by how it is reached from a module's exports: `#` makes an instance and
 * `()` calls, so `new McpServer().server.connect` is `McpServer#.server.connect`. A type annotation counts as `#`.
 */
export interface External {
  readonly kind: 'external';
  /** A `Library`'s name; for any other import, its specifier; `global` for what is not imported. */
  readonly library: string;
  readonly specifier: string;
  readonly path: string;
  /** The last call, `new` or annotation on the way, which tells two instances apart. */
  readonly origin?: Node;
}

/** A literal, function, class, enum, interface or type alias written in the repository. */
export interface Written {
  readonly kind: 'written';
  readonly node: Node;
  /** The one call of a helper that returned this literal. */
  readonly frame?: Frame;
  /** The `bind()` that gave this function its first arguments. */
  readonly bound?: Call;
}

export interface Instance {
  readonly kind: 'instance';
  readonly node: t.Class;
}

/** Known only by a type of the repository's own, or by the type of its operator. */
export interface Described {
  readonly kind: 'described';
  readonly node: Node;
}

/** An array, map or record. `items` is lazy because types may be recursive; a tuple gives `slots`. */
export interface Collection {
  readonly kind: 'collection';
  readonly items: () => readonly Value[];
  readonly slots?: readonly (readonly Value[])[];
  /** The expression or the type that it comes from. */
  readonly origin?: Node;
  /** A `Map`: its items are its values, but a loop over it gets pairs. */
  readonly keyed?: boolean;
}

export interface Module {
  readonly kind: 'module';
  readonly file: SourceFile;
}

export interface Unknown {
  readonly kind: 'unknown';
}

export const UNKNOWN: readonly Value[] = [{ kind: 'unknown' }];

/** Stands for more sorts of value than are followed. */
export const TOO_MIXED: Value = { kind: 'unknown' };

/** A function of the repository, given to a library. */
export interface Handoff {
  /** What is called with it, or the property that it is assigned to. */
  readonly target: External;
  readonly call?: Call;
  readonly argument?: number;
  /** Its key, when the argument is an object that holds it. */
  readonly key?: string;
}

/** What the flow needs to know about an SDK. */
export interface Library {
  readonly name: string;
  readonly specifiers: RegExp;
  /** Gives one name to a value that has several: `McpServer#.server` is a `Server#`. */
  canonical?(path: string): string;
  /** Paths of plain data that the library passes on, which is the same under any version of it. */
  readonly isData?: RegExp;
  /** Whether a path is one of its working objects, such as a server or a client. Those are followed through outside code. */
  isObject?(path: string): boolean;
  /** The methods and properties that take callbacks. Functions and constructors are always looked at. */
  readonly takesCallbacks?: RegExp;
  /** The paths whose arguments may be called back, where those are few. By default any may. */
  readonly callsBack?: RegExp;
  /** The methods that it calls on the instances that it is given. */
  readonly callsMethods?: RegExp;
  /** What the library passes to a function that is plainly written for it, though it is not seen to be handed over. */
  recognises?(fn: FunctionNode, index: number): Pick<External, 'specifier' | 'path'> | undefined;
  /** Whether a function of another package returns its first argument, as one that instruments the library's objects does. */
  returnsArgument?(callee: External): boolean;
  /** Whether a function of another package passes the library's objects to its callbacks. */
  isHost?(callee: External): boolean;
  /** The object that such a function passes. */
  hosted?(handoff: Handoff, index: number, flow: Flow): Pick<External, 'specifier' | 'path'> | undefined;
  /** The path of the value that the library passes as a callback's parameter. */
  parameter?(handoff: Handoff, index: number, flow: Flow): string | undefined;
}

/** Hands out one object for equal values, so that sets and maps can hold them. */
export class Values {
  /** By key first: most owners have one value, and a map for each would take more memory than that. */
  readonly #made = new Map<string, Map<object | undefined, Value>>();
  readonly #canonical = new Map<string, string>();

  /** `provided` is by the name of a package. */
  constructor(
    private readonly library: Library,
    private readonly provided: ReadonlyMap<string, Provided>,
  ) {}

  /** The library's object that another package hands out at this path. */
  providedAt(specifier: string, path: string, origin: Node | undefined): Value | undefined {
    const all = this.provided.get(specifier);
    const found = all && Object.hasOwn(all, path) ? all[path] : undefined;
    return found && this.external({ kind: 'external', library: this.library.name, ...found, origin });
  }

  /** Whether such a package passes one to a callback of this function. */
  providesToCallback({ specifier, path }: External): boolean {
    const all = this.provided.get(specifier);
    return all !== undefined && Object.keys(all).some((key) => key.startsWith(`${path}(`) && key !== `${path}()`);
  }

  libraryOf(value: External): Library | undefined {
    return value.library === this.library.name ? this.library : undefined;
  }

  imported(specifier: string): Value {
    const library = this.library.specifiers.test(specifier) ? this.library.name : specifier;
    return this.external({ kind: 'external', library, specifier, path: '' });
  }

  /** One step further from an external value: `.name`, `#`, `()` or `[]`. */
  step(from: External, step: string, origin: Node | undefined = from.origin): Value {
    // CommonJS interop makes a module's default export the module itself.
    if (from.path === '' && step === '.default') return from;
    const path = from.path === '' ? step.replace(/^\./, '') : from.path + step;
    // The middle of a long chain says nothing more, and dropping it keeps the number of paths finite.
    const short = path.length > 100 ? `${path.slice(0, 30)}…${path.slice(-30)}` : path;
    const { library, specifier } = from;
    const canonical = this.libraryOf(from)?.canonical;
    const named = canonical ? remembered(this.#canonical, short, canonical) : short;
    return (
      this.providedAt(specifier, path, origin) ??
      this.external({ kind: 'external', library, specifier, path: named, origin })
    );
  }

  external(value: External): Value {
    return this.#one(value.origin, `${value.specifier} ${value.path}`, value);
  }

  written(node: Node): Value {
    return this.#one(node, 'written', { kind: 'written', node });
  }

  instance(node: t.Class): Value {
    return this.#one(node, 'instance', { kind: 'instance', node });
  }

  described(node: Node): Value {
    return this.#one(node, 'described', { kind: 'described', node });
  }

  module(file: SourceFile): Value {
    return this.#one(file, 'module', { kind: 'module', file });
  }

  /** The collection that an expression or a type makes. */
  collection(origin: Node, items: Collection['items'], keyed = false): Value {
    return this.#one(origin, 'collection', { kind: 'collection', origin, items, keyed });
  }

  /** A value as one chain of calls has it. */
  within(frame: Frame, origin: Node, value: Value): Value {
    return this.#one(origin, `within ${frame.path}`, value);
  }

  /** A function as `bind()` gives it back. */
  bound(node: FunctionNode, call: Call): Value {
    return this.#one(call, `bound ${fileOf(node).path} ${node.start}`, { kind: 'written', node, bound: call });
  }

  /** A literal as all the calls of its function have it. */
  unbound(value: Value): Value {
    return value.kind === 'written' && value.frame ? this.written(value.node) : value;
  }

  #one(owner: object | undefined, key: string, value: Value): Value {
    const made = remembered(this.#made, key, () => new Map<object | undefined, Value>());
    return remembered(made, owner, () => value);
  }
}
