import { join } from 'node:path';
import { openSandbox, type Sandbox } from '../../../sandbox/bubblewrap.js';
import { withScratch } from '../../../sandbox/scratch.js';
import { codeOf, PassingFault } from '../../../user-error.js';
import { CannotInstall } from './cannot-install.js';
import { type OperatorSettings, readOperatorSettings } from './operator-settings.js';

/** A scratch copy of a repository, in which package managers run. */
export interface ScratchCopy {
  readonly home: string;
  /** Stands for the repository's root. */
  readonly root: string;
  readonly operator: OperatorSettings;
  readonly sandbox: Sandbox | undefined;
}

export async function withScratchCopy<T>(
  label: string,
  use: (copy: ScratchCopy) => Promise<T>,
  withFolder: typeof withScratch<T> = withScratch,
): Promise<T> {
  const opened = await openSandbox();
  const sandbox = typeof opened === 'string' ? undefined : opened;
  try {
    return await withFolder(label, (home) =>
      use({ home, root: join(home, 'repository'), operator: readOperatorSettings(), sandbox }),
    );
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    if (/^(?:ENOSPC|EDQUOT|EMFILE|ENFILE|ENOMEM|EAGAIN)$/.test(String(codeOf(error))))
      throw new PassingFault(`The machine has no room for an install (${codeOf(error)}). Free some, and try again.`);
    // A read-only cache costs a check, not the migration.
    throw new CannotInstall(`the temporary folder or the npm cache could not be used (${codeOf(error)})`);
  }
}
