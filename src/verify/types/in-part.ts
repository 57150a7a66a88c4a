import type { Workbench } from '../../packages/npm/install/workbench.js';
import type { VerifyInput } from '../input.js';
import type { Outcome } from '../outcome.js';
import type { Scope } from '../scope.js';
import { setUpInPart } from '../side.js';
import { checkTypes } from './check.js';
import type { TypeFault } from './job.js';

const NAMED = 3;
const NO_MODULE = [2307, 7016];
/** An implicit `any`, a missing name of Node's, and a value of unknown type. */
const ECHOES = [7006, 7031, 2580, 2591, 18046];

/**
 * The type check for a project that does not install, for the given reason. It names the errors that the libraries
 * cause, but a pass proves little. A string where not even the libraries can be had.
 */
export async function compareInPart(
  bench: Workbench,
  input: VerifyInput,
  scope: Scope,
  reason: string,
): Promise<Outcome | string> {
  input.onProgress?.(`Installing what can be installed${scope.project.dir && ` in ${scope.project.dir}`}`);
  const { usable, missing } = await setUpInPart(bench, input, scope, input.after);
  if (!usable) return reason;
  const comesFromGap = ({ code, message, file }: TypeFault): boolean =>
    missing.length > 0 &&
    (ECHOES.includes(code) ||
      /(^|\/)tsconfig[\w.-]*\.json$/.test(file) ||
      (NO_MODULE.includes(code) && missing.some((name) => message.includes(`'${name}`))));
  const types = await checkTypes(bench.root, input, scope, comesFromGap);
  if (types.needsBefore && !(await setUpInPart(bench, input, scope, input.before)).usable) return reason;
  const outcome = await types.conclude();
  if (outcome.status === 'skipped') return outcome;

  const names = missing.slice(0, NAMED).map((name) => `\`${name.replaceAll('`', "'")}\``);
  const rest = missing.length > NAMED ? ` and ${missing.length - NAMED} more` : '';
  const without = missing.length > 0 ? `${names.join(', ')}${rest}` : "the project's lockfile and settings";
  return {
    ...outcome,
    partial: true,
    detail: `${outcome.detail}, checked without ${without} because the project does not install (${reason})`,
  };
}
