import type { CompileError, TypeJob } from '../../verify/checks/types/job.js';

/** Asks the compiler's process to repair errors of the side that is installed. */
export interface RepairJob extends TypeJob {
  readonly wanted: readonly CompileError[];
  /** All errors that the judged files have now, the old ones too. */
  readonly errors: readonly CompileError[];
  /** The files that may be edited. */
  readonly editable: readonly string[];
}

export interface RepairResult {
  /** Each text is without its BOM. `casts` and `others` count its changes. */
  readonly files: readonly { path: string; text: string; casts: number; others: number }[];
  /** The errors of the judged files, with those texts. */
  readonly errors: readonly CompileError[];
}
