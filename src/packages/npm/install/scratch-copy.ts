import { join } from 'node:path';
import { openSandbox, type Sandbox } from '../../../sandbox/bubblewrap.js';
import { withScratch } from '../../../sandbox/scratch.js';
import { codeOf } from '../../../user-error.js';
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

export async function withScratchCopy<T>(label: string, use: (copy: ScratchCopy) => Promise<T>): Promise<T> {
  const opened = await openSandbox();
  const sandbox = typeof opened === 'string' ? undefined : opened;
  try {
    return await withScratch(label, (home) =>
      use({ home, root: join(home, 'repository'), operator: readOperatorSettings(), sandbox }),
    );
  } catch (error) {
    // A full disk or a read-only cache costs a check, not the migration.
    if (codeOf(error) === undefined) throw error;
    throw new CannotInstall(`the temporary folder or the npm cache could not be used (${codeOf(error)})`);
  }
}
