import { unexcused } from '../../unexcused.js';
import type { CompileError } from './job.js';

/** From the surest sign that two errors are the same to the weakest. A rewrite may change the line or the type names. */
const SIGNS: readonly (readonly (keyof CompileError)[])[] = [
  ['code', 'message', 'lineText'],
  ['code', 'lineText', 'span'],
  ['code', 'message'],
  ['code', 'span'],
  ['lineText', 'span'],
];

/** The errors after that no error before accounts for. Each old error excuses one new one, in its own file. */
export function newErrors(before: readonly CompileError[], after: readonly CompileError[]): CompileError[] {
  return unexcused(before, after, SIGNS);
}
