import type { CompileError } from './job.js';

const NO_MODULE = [2307, 7016];
/** An implicit `any`, a missing name of Node's, and a value of unknown type. */
const KNOCK_ON_ERRORS = [7006, 7031, 2580, 2591, 18046];

/** Whether an error may be there only because these packages could not be installed. */
export function comesFromMissing({ code, message, file }: CompileError, missing: readonly string[]): boolean {
  return (
    missing.length > 0 &&
    (KNOCK_ON_ERRORS.includes(code) ||
      /(^|\/)tsconfig[\w.-]*\.json$/.test(file) ||
      (NO_MODULE.includes(code) && missing.some((name) => message.includes(`\`${name}`))))
  );
}
