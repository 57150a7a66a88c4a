import type ts from 'typescript';
import type { Change } from './changes.js';
import type { Names } from './names.js';
import type { Misfit } from './trace.js';

/** One program as it stands. */
export interface Scene {
  readonly checker: ts.TypeChecker;
  readonly names: Names;
  isEditable(node: ts.Node): boolean;
}

/** One new type error. */
export interface Fault extends Scene {
  readonly code: number;
  /** What the compiler underlines. */
  readonly node: ts.Node;
  readonly inTest: boolean;
  /** For a value that does not fit where it goes: each part of it that is to blame. */
  readonly misfits: readonly Misfit[];
}

/** The ways in which one kind of edit might mend a fault, best first. The compiler decides; a repair only proposes. */
export type Repair = (fault: Fault) => Proposal[];

/** All of it is kept or none. It is void if a change could not be written. */
export type Proposal = readonly (Change | undefined)[];
