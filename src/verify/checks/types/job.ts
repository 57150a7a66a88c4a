/** What the type checker's process is asked. Paths are relative to `root`, the only folder that it may read. */
export interface TypeJob {
  readonly root: string;
  /** In order of preference: a file is checked under the first that lists it. */
  readonly tsconfigs: readonly string[];
  /** Checked where a tsconfig lists them. */
  readonly files: readonly string[];
  /** Checked even where none does. */
  readonly required: readonly string[];
  /** The dependencies that changed. */
  readonly libraries: readonly string[];
  /** Report on these files alone. */
  readonly only?: readonly string[];
}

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
  readonly code: number;
  readonly message: string;
  /** The start of the code that is underlined, and its whole line: with these an error is known again once it has moved. */
  readonly span: string;
  readonly lineText: string;
}
