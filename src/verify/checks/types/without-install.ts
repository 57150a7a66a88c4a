import { CannotInstall } from '../../../packages/npm/install/cannot-install.js';
import { installAvailable } from '../../../packages/npm/install/install-available.js';
import { type ScratchCopy, withScratchCopy } from '../../../packages/npm/install/scratch-copy.js';
import { asCode, firstFew } from '../../../report/plain-text.js';
import type { InstalledProject, ProjectContext } from '../../check.js';
import { copySources } from '../../installed-project.js';
import type { Outcome } from '../../outcome.js';
import { compareTypes } from './compare.js';
import type { CompileError } from './job.js';
import { TypeSession } from './session.js';

const NAMED = 3;
const NO_MODULE = [2307, 7016];
/** An implicit `any`, a missing name of Node's, and a value of unknown type. */
const KNOCK_ON_ERRORS = [7006, 7031, 2580, 2591, 18046];

/**
 * The type check for a project that does not install, for the given reason. It names the errors that the libraries
 * cause, but a pass proves little. Undefined where not even the libraries can be had.
 */
export async function compareWithAvailable(context: ProjectContext, reason: string): Promise<Outcome | undefined> {
  if (performance.now() > context.deadline) return undefined;
  context.onProgress('Installing what can be installed');
  try {
    return await withScratchCopy('verify', (copy) => compareIn(copy, context, reason));
  } catch (error) {
    if (error instanceof CannotInstall) return undefined;
    throw error;
  }
}

async function compareIn(copy: ScratchCopy, context: ProjectContext, reason: string): Promise<Outcome> {
  let missing: readonly string[] = [];
  const withInstalled: InstalledProject['withInstalled'] = async (side, use) => {
    const installation = await installAvailable(copy, context[side], context);
    if (!installation.usable) throw new CannotInstall(reason);
    if (side === 'after') missing = installation.missing;
    copySources(side, copy.root, context, installation);
    return use(copy.root);
  };
  const comesFromMissing = ({ code, message, file }: CompileError): boolean =>
    missing.length > 0 &&
    (KNOCK_ON_ERRORS.includes(code) ||
      /(^|\/)tsconfig[\w.-]*\.json$/.test(file) ||
      (NO_MODULE.includes(code) && missing.some((name) => message.includes(`\`${name}`))));

  const outcome = await compareTypes({ ...context, withInstalled }, new TypeSession(), comesFromMissing);
  if (outcome.status === 'skipped') return outcome;
  const without = firstFew(missing.map(asCode), NAMED, ', ', ' and ') || "the project's lockfile and settings";
  const detail = `${outcome.detail}, checked without ${without} because the project does not install (${reason})`;
  return { ...outcome, partial: true, notApplicable: false, detail };
}
