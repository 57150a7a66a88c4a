/** What the compiler's process is asked. Paths are relative to `root`, the only folder that it may read. */
export interface TypeJob {
  readonly root: string;
  /** For a file that no gate reaches, in order of preference: it is checked under the first that lists it. */
  readonly tsconfigs: readonly string[];
  /** The script files of each package that is to be checked. */
  readonly packages: readonly (readonly string[])[];
  /** Checked even where no gate or tsconfig reaches them. */
  readonly required: readonly string[];
  /** The dependencies that changed. */
  readonly libraries: readonly string[];
  readonly gates: readonly TypeGate[];
  /** Whether the project has gates of any kind. Without any, its tsconfig is all that there is to judge by. */
  readonly hasGates: boolean;
  /** Report on these files alone. */
  readonly only?: readonly string[];
  /** Leave out these files, those that stand `aside`, and the declarations of the libraries. */
  readonly except?: { readonly files: readonly string[]; readonly aside: boolean; readonly libraries: boolean };
}

/** A run of the compiler that one of the repository's gates makes, by itself or through a tool. */
export interface TypeGate {
  readonly dir: string;
  /** As `tsc` would be given them. */
  readonly args: readonly string[];
  /** Where it starts from: all that the tsconfig lists, that without tests, or the tests under `dir`. */
  readonly roots: 'listed' | 'sources' | 'tests';
}

/**
 * What a file's types mean to its owner. `gated`: an error fails a gate. `unchecked`: it is source code of a package in
 * which no gate checks types. `aside`: the gates leave it out.
 */
export type Standing = 'gated' | 'unchecked' | 'aside';

export interface TypeReport {
  readonly errors: readonly CompileError[];
  /** The files that were checked in full. */
  readonly checked: readonly string[];
  /** The files of which only the imports of the changed dependencies were resolved. */
  readonly resolved: readonly string[];
}

export interface CompileError {
  readonly file: string;
  readonly line: number;
  /** An offset in the file's text, without its BOM. */
  readonly start: number;
  readonly length: number;
  readonly code: number;
  /** One plain sentence, with code in backticks. */
  readonly message: string;
  /** The start of the code that is underlined, and its whole line: with these an error is known again once it has moved. */
  readonly span: string;
  readonly lineText: string;
  readonly standing: Standing;
  /** Whether the code would also fail when it runs. */
  readonly breaks: boolean;
  /** The arguments with which `tsc`, run in the root, checks this file as its gate does. */
  readonly gateArgs?: readonly string[];
}

export const isJavaScript = (path: string): boolean => /\.[cm]?jsx?$/.test(path);
